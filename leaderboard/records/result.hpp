#pragma once

#include "leaderboard/records/feedback.hpp"
#include "leaderboard/records/timing.hpp"
#include "leaderboard/records/verdict.hpp"

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

using SubmissionId = std::int64_t;
using ResultId = std::int64_t;
/// Numbers the timings that were taken together.
using SeriesId = std::int64_t;
using UnixTime = std::int64_t;

struct SourceFile {
    std::string name;
    std::string text;
};

/// The file with the solution, then the student's own headers. Empty when nothing was handed in.
using Sources = std::vector<SourceFile>;

struct Submission {
    std::string student;
    Sources sources;
    std::string digest;      ///< Of the exact sources.
    std::string fingerprint; ///< Of the sources without names, comments and spacing.
    UnixTime received_at = 0;
};

/// Speeds are comparable within one setup, and never across two.
struct Setup {
    std::string device;
    std::string settings; ///< A digest of the cases, flags and limits.

    bool operator==(const Setup&) const = default;
    std::strong_ordering operator<=>(const Setup&) const = default;
};

/// Where and how a result came about.
struct Machine {
    Target target = Target::cpu;
    Setup setup;
    std::string driver;
    std::string compiler;
    std::string flags;
};

struct Result {
    Verdict verdict = Verdict::accepted;
    std::string message;
    Machine machine;
    Feedback feedback;
    /// Empty unless accepted; also when emulated, or too slow to be timed.
    Timing timing;
};

} // namespace espgrade
