#pragma once

#include "leaderboard/records/feedback.hpp"
#include "leaderboard/records/profile.hpp"
#include "leaderboard/records/timing.hpp"
#include "leaderboard/records/verdict.hpp"

#include <compare>
#include <set>

namespace espgrade {

using SubmissionId = std::int64_t;
using ResultId = std::int64_t;
/// Numbers the timings that were taken together.
using SeriesId = std::int64_t;
using UnixTime = std::int64_t;

/// An assignment's number in the database.
using AssignmentId = std::int64_t;
/// Stands for no assignment in particular.
constexpr AssignmentId whole_course = 0;
/// Every database has this one. Before format 7, all work belonged to it.
constexpr AssignmentId first_assignment = 1;

/// What is known of when a file was handed in.
struct HandInTime {
    std::optional<UnixTime> at;
    /// The course system says only that it met the deadline of the part with this name.
    std::string on_time_for{};
    /// The course system says only that it was late.
    bool is_marked_late = false;
};

/// The part whose deadline the hand-in is known to have met, or an empty text.
inline std::string name_of_round(const HandInTime& time) { return time.on_time_for; }

/// The checks that a submission is forgiven.
using Waivers = std::set<std::string>;

struct SourceFile {
    std::string name;
    std::string text;

    bool operator==(const SourceFile&) const = default;
};

/// The file with the solution, then the student's own headers. Empty when nothing was handed in.
using Sources = std::vector<SourceFile>;

struct Submission {
    std::string student;
    Sources sources;
    std::string digest;      ///< Of the exact sources.
    std::string fingerprint; ///< Of the sources without names, comments and spacing.
    UnixTime received_at = 0;
    HandInTime time{};
    bool corrects_time = false; ///< Its earlier times no longer count.
    /// If it is in the store already, perhaps under an earlier name of the student's.
    SubmissionId stored_as = 0;
    std::string problem{};  ///< Why it has no sources.
    std::string known_as{}; ///< See Roster::known_as.
    /// Equal sources up to this submission count for other people, so this is not one of those.
    SubmissionId differs_up_to = 0;
    std::vector<std::string> file_names{}; ///< Of all that came with it, without their folders.
    /// The files that the assignment asks for beside the code, byte for byte. The server keeps its
    /// own with their receipts instead.
    std::vector<SourceFile> reports{};
};

/// Submission::problem starts with this if there is certainly no solution. It is stored and
/// matched, so do not reword it.
constexpr std::string_view no_solution_problem = "there is no ";
/// Starts the digest of a stand-in for a file that may be this student's or a namesake's. The
/// file's own digest follows.
constexpr std::string_view unclaimed_digest_prefix = "unclaimed:";

/// Speeds are comparable within one setup, and never across two.
struct Setup {
    std::string device;
    std::string settings; ///< A digest of the cases, flags and limits.

    bool operator==(const Setup&) const = default;
    std::strong_ordering operator<=>(const Setup&) const = default;
};

/// Where and how a result came about.
struct Machine {
    Target target = default_target;
    Setup setup;
    std::string driver;
    std::string compiler;
    std::string flags;
};

/// Starts the name of each case that espgrade adds to an assignment's own.
constexpr std::string_view added_case_prefix = "added-";

/// How a submission did on one case.
struct CaseResult {
    std::string name;
    std::optional<Verdict> verdict;            ///< Empty if the case was not run.
    std::optional<double> seconds{};           ///< The time of one call, if the case was timed.
    std::optional<double> yardstick_seconds{}; ///< The same for the yardstick, if it is known.

    bool operator==(const CaseResult&) const = default;
};

struct Result {
    Verdict verdict = Verdict::accepted;
    std::string message;
    Machine machine;
    Feedback feedback;
    /// Empty unless accepted; also when emulated, or too slow to be timed.
    Timing timing;
    Waivers waivers{}; ///< The waivers that it was judged with.
    /// It is accepted, but the cases were too short for the machine's clock, so it is not final.
    bool is_unranked = false;
    /// Each of the assignment's cases, in order. Empty for results of releases that stored none.
    std::vector<CaseResult> cases{};
    std::optional<Profile> profile{}; ///< Only if it was asked for, and the result is accepted.
};

} // namespace espgrade
