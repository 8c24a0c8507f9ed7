// What `check --profile` has found out about a solution's speed. It is for the student's eyes, and
// no points follow from it. An empty number was not measured.
#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace espgrade {

/// What keeps a kernel from being faster.
enum class Bottleneck : std::uint8_t {
    unknown,
    memory,
    arithmetic,
    special_functions,
    latency,
    parallelism
};

template <>
inline constexpr std::array enum_names<Bottleneck>{"unknown",           "memory",  "arithmetic",
                                                   "special_functions", "latency", "parallelism"};

/// What goes on during a part of a call. Where two overlap, the time counts for the first.
enum class Activity : std::uint8_t { kernel, copy, allocation, idle };

template <>
inline constexpr std::array enum_names<Activity>{"kernel", "copy", "allocation", "idle"};

struct TimelineStep {
    Activity activity = Activity::idle;
    std::string name;
    double start = 0; ///< In seconds from the start of the call.
    double seconds = 0;
};

struct ActivityTotal {
    Activity activity = Activity::idle;
    double seconds = 0;
};

/// How busy one part of the card was, as a share of what it can do.
struct UnitLoad {
    std::string name;
    double share = 0;
};

struct ProfiledKernel {
    std::string name;
    int launches = 0;
    std::optional<double> seconds; ///< Of all its launches in one call.
    Bottleneck limit = Bottleneck::unknown;
    std::string limit_text; ///< The same in a sentence, with the evidence.
    std::vector<UnitLoad> units;
    std::string launch; ///< The shape of its longest launch, in words.
    std::optional<int> registers;
    std::optional<int> spilled_bytes;
    std::optional<int> shared_bytes;
    std::optional<double> occupancy; ///< The share of a multiprocessor's warps that it can fill.
};

/// A line of the student's code that takes time, or has a finding.
struct ProfiledLine {
    std::string file;
    int line = 0;
    std::optional<double> share; ///< Of the call's time.
    std::string why;
};

/// What the compiler has made of one line.
struct CompiledLine {
    std::string file;
    int line = 0;
    std::vector<std::string> ptx;
    std::vector<std::string> machine_code;
};

struct Advice {
    std::string code; ///< Stable, for scripts.
    std::string title;
    std::string evidence;
    std::string action;
    std::optional<std::string> file;
    std::optional<int> line;
};

/// Speeds are in the task's unit. An intensity is the task's work for each byte of the card's
/// memory that is read or written.
struct Roofline {
    double bandwidth = 0;        ///< The speed that the memory allows at an intensity of 1.
    double arithmetic_speed = 0; ///< The speed at which these instructions would fill the card.
    double intensity = 0;
    double speed = 0;
    double best_intensity = 0; ///< With no more bytes than the task has to move.
    std::optional<double> yardstick_speed;
};

struct ProfiledFile {
    std::string name;
    std::string text;
};

struct Profile {
    std::string case_name;
    std::string case_description;
    std::string device;
    std::string unit;
    std::optional<double> speed; ///< From the timing, and not from the profiled call.
    std::optional<double> call_seconds;
    std::optional<double> host_seconds; ///< The part of the call in which no kernel ran.
    std::vector<ActivityTotal> totals;
    std::vector<TimelineStep> timeline;
    std::vector<ProfiledKernel> kernels; ///< The costliest first, as are the next two.
    std::vector<ProfiledLine> lines;
    std::vector<Advice> advice;
    std::optional<Roofline> roofline;
    std::vector<std::string> changes; ///< Since the student's last profile.
    std::vector<std::string> remarks; ///< What was not measured, and why.
    std::vector<CompiledLine> code;
    std::vector<ProfiledFile> files;
    std::string report; ///< The bytes of Nsight Compute's own report. Empty if there is none.
};

} // namespace espgrade
