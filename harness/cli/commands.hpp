// One function a command, each in a file of its own. Only main.cpp knows the option parser.
#pragma once

#include "harness/build/platform.hpp"

namespace espgrade {

enum class Exit : std::uint8_t {
    done = 0,
    fault = 1,
    bad_input = 2,
    machine = 3,
    interrupted = 130
};

struct CheckOptions {
    fs::path file;
    fs::path course; ///< Empty unless it was given.
    PlatformChoice platform;
    std::string only_case;
    bool json = false;
    fs::path html;
};
Exit run_check(const CheckOptions& options);

struct InitOptions {
    fs::path folder;
    Track track = Track::cuda;
};
Exit run_init(const InitOptions& options);

struct GradeOptions {
    std::vector<fs::path> paths;
    fs::path course = ".";
    PlatformChoice platform;
    int jobs = 0; ///< One for each core if 0.
};
Exit run_grade(const GradeOptions& options);

/// Which results of a course to show.
struct ViewOptions {
    fs::path course = ".";
    std::string device; ///< Part of its name.
};

enum class TableFormat : std::uint8_t { table, csv, json };
template <> inline constexpr std::array enum_names<TableFormat>{"table", "csv", "json"};
Exit run_leaderboard(const ViewOptions& view, TableFormat format);

struct ReportOptions {
    std::string student;
    fs::path html;
};
Exit run_report(const ViewOptions& view, const ReportOptions& options);

Exit run_starter(const ViewOptions& view, const fs::path& folder);

Exit run_doctor(const PlatformChoice& choice);

Exit run_bench(bool as_json);

enum class Units : std::uint8_t { charge_per_angstrom, volts, thermal };
template <> inline constexpr std::array enum_names<Units>{"e/A", "V", "kT/e"};

struct MapOptions {
    fs::path molecule;
    fs::path output;
    std::optional<double> spacing;
    std::optional<int> size;
    Units units = Units::charge_per_angstrom;
    fs::path picture;
    std::optional<int> slice;
};
Exit run_map(const MapOptions& options);

} // namespace espgrade
