// Each command's options and function. The function is in the file named after it, or after its
// group.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/grading/decisions.hpp"
#include "harness/intake/delivery.hpp"
#include "harness/server/queue/queue_options.hpp"
#include "leaderboard/exports/exported_points.hpp"

namespace espgrade {

enum class Exit : std::uint8_t {
    done = 0,
    fault = 1,
    bad_input = 2,
    machine = 3,
    interrupted = 130
};

/// Which course to open, and how.
struct ViewOptions {
    fs::path course = ".";
    std::string device;       ///< Part of the name of the one whose results to show.
    std::string encoding;     ///< It replaces course.toml's.
    std::string assignment{}; ///< Empty unless it was given.
};

struct CheckOptions {
    fs::path file;
    fs::path course;        ///< Empty unless it was given.
    std::string task;       ///< Likewise.
    std::string assignment; ///< Likewise.
    PlatformChoice platform;
    std::string only_case;
    bool json = false;
    bool watch = false;
    fs::path html;
    bool profile = false;
    fs::path ncu_report; ///< Where to write Nsight Compute's report of a profile.
};
Exit run_check(const CheckOptions& options);
/// Prints the result or its `json`, and gives the exit status that goes with it.
Exit show_result(const Result& result, const std::string& json, const CheckOptions& options);
/// Checks after each save, until it is interrupted.
Exit run_watch(const CheckOptions& options);
/// Writes `only_case` to `folder`, with a main for it. Of the file, only the name counts.
Exit run_case(const CheckOptions& options, const fs::path& folder);

/// How a student reaches the course's server. What is empty comes from the environment.
struct RemoteOptions {
    std::string server;
    std::string token;
    bool no_wait = false;
};
/// Of `shown`, only the course, the assignment and the form of the output count.
Exit run_submit(const std::vector<fs::path>& files, const RemoteOptions& remote,
                const CheckOptions& shown);
Exit run_trial(const RemoteOptions& remote, const CheckOptions& options);
/// With a receipt's number it shows that result, and with 0 the student's points and history.
Exit run_status(std::int64_t receipt, const RemoteOptions& remote, const CheckOptions& shown);

struct NewAssignment {
    std::string name;
    std::string task;           ///< The default one, if empty.
    std::optional<Track> track; ///< The task's first, if empty.
    std::string opens;
};

struct InitOptions {
    fs::path folder;
    NewAssignment first;     ///< With a name, it gets a file of its own.
    fs::path earlier_course; ///< To take the settings from.
    int days_later = 0;
};
Exit run_init(const InitOptions& options);
Exit run_assignment_add(const fs::path& folder, const NewAssignment& options);
Exit run_assignment_list(const fs::path& folder);

struct GradeOptions {
    DeliveryOptions delivery;
    bool dry_run = false;
    bool slurm = false;
    std::string machine;
    SubmissionId submission = 0; ///< A stored one, to give a time to.
    std::string reason;          ///< For that, or for a hand-in with a named student.
};
Exit run_grade(const ViewOptions& opened, const GradeOptions& options, const RunOptions& run);

struct ServeOptions {
    std::string address = "127.0.0.1";
    int port = 8080;
    // For the process that works off the queue.
    fs::path status_file;
    int server_process = 0;
    bool follows_crash = false;
};
Exit run_serve(const fs::path& folder, const ServeOptions& options, const QueueOptions& queue);
Exit run_queue(const fs::path& folder, const ServeOptions& options, const QueueOptions& queue);

struct TokenOptions {
    std::string student;
    std::string staff;
    std::string assistant;
    bool all = false;
    bool revoke = false;
    fs::path output;
};
Exit run_token(const fs::path& folder, const TokenOptions& options);

struct RegradeOptions {
    std::vector<std::string> students;
    bool apply = false;
};
Exit run_regrade(const ViewOptions& opened, const RegradeOptions& options, const RunOptions& run);

struct PackOptions {
    fs::path output;
    std::string machine;
};
Exit run_pack(const ViewOptions& opened, const PackOptions& options);

struct WorkOptions {
    fs::path bundle;
    fs::path output;
};
Exit run_work(const WorkOptions& options, const RunOptions& run);

Exit run_import(const ViewOptions& opened, const std::vector<fs::path>& files);

Exit run_roster(const ViewOptions& opened, const fs::path& file);
Exit run_exam(const ViewOptions& opened, const fs::path& file);

struct MarkOptions {
    std::string student; ///< Or a team. Empty if there is a file.
    std::string part;
    std::string points;
    std::string comment;
    fs::path file;
};
Exit run_mark(const ViewOptions& opened, const MarkOptions& options);

Exit run_decide(const ViewOptions& opened, DecisionRequest request);
Exit run_decisions(const ViewOptions& opened);

enum class TableFormat : std::uint8_t { table, csv, json };
template <> inline constexpr std::array enum_names<TableFormat>{"table", "csv", "json"};
Exit run_leaderboard(const ViewOptions& shown, TableFormat format);

struct ReportOptions {
    std::string student;
    fs::path html;
    bool source = false;
    bool diff = false;
    SubmissionId submission = 0; ///< For those two, in place of the latest.
};
Exit run_report(const ViewOptions& shown, const ReportOptions& options);

enum class ExportFormat : std::uint8_t {
    csv,
    json,
    canvas,
    moodle,
    is,
    gradescope,
    sources,
    files
};
template <>
inline constexpr std::array enum_names<ExportFormat>{"csv", "json",       "canvas",  "moodle",
                                                     "is",  "gradescope", "sources", "files"};

struct ExportOptions {
    ExportFormat format = ExportFormat::csv;
    std::string part; ///< Empty for the format's usual one.
    fs::path template_file;
    fs::path output;
    std::string column;
    std::string student;
};
Exit run_export(const ViewOptions& shown, const ExportOptions& options);

/// What is given here replaces course.toml's.
struct PublishOptions {
    fs::path folder;
    std::optional<Naming> naming;
    std::optional<int> top;
    std::vector<std::string> left_out;
};
Exit run_publish(const ViewOptions& shown, const PublishOptions& options);

struct CopiesOptions {
    std::vector<fs::path> earlier;
    int pairs = 20;
};
Exit run_copies(const ViewOptions& shown, const CopiesOptions& options);

Exit run_starter(const ViewOptions& view, const fs::path& folder);

Exit run_doctor(const PlatformChoice& choice);

/// Stores the speeds in the course, unless `folder` is empty.
/// `task` is empty unless it is given.
Exit run_bench(const fs::path& folder, const std::string& assignment, const std::string& task,
               bool as_json);

Exit run_task_list();
Exit run_task_new(const fs::path& folder, const std::string& example);
Exit run_task_verify(const std::string& task, const RunOptions& run);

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
    bool is_exact = false;
};
Exit run_map(const MapOptions& options);

} // namespace espgrade
