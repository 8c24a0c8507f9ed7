// The stored facts that points are derived from, without the bulk of sources and feedback.
#pragma once

#include "leaderboard/records/result.hpp"

#include <map>
#include <optional>

namespace espgrade {

struct Measurement {
    Speed speed;
    SeriesId series = 0;
    bool interleaved = false;
    UnixTime measured_at = 0;
};

struct ResultSummary {
    ResultId id = 0;
    Verdict verdict = Verdict::accepted;
    Target target = Target::cpu;
    Setup setup;
    std::optional<Measurement> measurement; ///< The latest.
};

struct SubmissionHistory {
    SubmissionId id = 0;
    std::string student;
    std::string fingerprint;
    UnixTime received_at = 0;
    std::vector<ResultSummary> results; ///< Oldest first.
};

struct History {
    std::vector<SubmissionHistory> submissions; ///< Oldest first.
    std::map<Setup, std::vector<double>> yardstick_speeds;
};

} // namespace espgrade
