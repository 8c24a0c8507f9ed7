// The facts of one submission that points go by.
#pragma once

#include "leaderboard/records/history.hpp"
#include "leaderboard/rubric/rubric.hpp"

#include <span>

namespace espgrade {

/// A machine whose results count for the points.
struct GradingMachine {
    Setup setup;
    /// The median of all the yardstick's timings here. Points go by the timing beside the
    /// submission.
    std::optional<double> yardstick_speed;
    EfficiencyScale scale;
    ClockKind clock = ClockKind::host; ///< Only speeds by this clock are ranked.
};

struct Score {
    SubmissionId submission = 0;
    /// The result that counts; with several machines, the first that fails.
    std::optional<ResultSummary> result;
    /// Some machine has yet to judge it.
    bool awaits_judgement = true;
    std::optional<UnixTime> counted_time{}; ///< What lateness goes by. See hand_in_time.
    /// Its time is unknown, and it may have missed one of the student's deadlines.
    bool lacks_time = false;
    bool is_late_for_ranking = false;       ///< By the student's own deadline.
    std::vector<RatedSpeed> speeds;         ///< On each machine, once all have timed it.
    std::vector<ClockKind> clocks;          ///< Of those speeds.
    std::optional<Measurement> measurement; ///< Their sum.
    UnixTime handed_in_at = 0;              ///< When it was received, if nothing else is known.
    ResultId newest_result = 0;             ///< Among the results that count.
    bool is_regraded = false;
    std::string team{}; ///< As in SubmissionHistory, as is `entrant`.
    std::string entrant{};

    [[nodiscard]] bool has_verdict(Verdict verdict) const {
        return result && result->verdict == verdict;
    }
    [[nodiscard]] double speed() const { return measurement ? measurement->speed.value : 0; }
    [[nodiscard]] Speed measured() const { return measurement ? measurement->speed : Speed{}; }
    /// Of the yardstick's speed beside it. It needs a measurement.
    [[nodiscard]] double share() const { return speed() / sum_of(&RatedSpeed::yardstick); }
    /// Summed over the machines, like the speed.
    [[nodiscard]] double sum_of(double RatedSpeed::* field) const;
};

/// A result from another machine stands in until `machines` have judged the submission. The fields
/// that depend on the student's own deadlines are left false.
Score score_of(const SubmissionHistory& submission, std::span<const GradingMachine> machines,
               const Rubric& rubric);

int days_late(const Score& score, const Part& part, const Rubric& rubric);

/// The earliest time that is known. If a file is only known to have met a part's deadline, the
/// class's deadline is its time. A student's extended deadline would make it late for other parts.
std::optional<UnixTime> hand_in_time(std::span<const HandInTime> times, const Rubric& rubric);

} // namespace espgrade
