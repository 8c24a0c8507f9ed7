// Points as a pure function of the stored facts and the rubric.
#pragma once

#include "leaderboard/records/history.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

/// One student's line. What is not known is empty.
struct Standing {
    std::string student;
    /// The submission that counts: the fastest that works, or else the latest.
    SubmissionId submission = 0;
    std::optional<ResultId> result;
    std::optional<Verdict> verdict;
    /// A submission still awaits judgement in this setup, so the points may change.
    bool provisional = false;
    std::optional<Measurement> measurement;
    std::optional<int> rank;
    /// The speed of the fastest in the tie, which the bonus goes by.
    std::optional<double> ranked_speed;
    std::optional<double> working;
    std::optional<double> efficient;
    std::optional<double> bonus;
    std::optional<double> total;
};

struct Standings {
    Setup setup;
    std::optional<double> yardstick_speed;
    double tie_tolerance = 0;
    std::vector<Standing> rows; ///< Best first.
};

/// The setups that have results, the one to show by default first: a real device before the
/// emulator, then the one that judged most students, then the latest.
std::vector<Setup> setups_by_precedence(const History& history);

/// Ranks the speeds of `setup` alone. Results from elsewhere give provisional working points.
Standings standings_in(const Setup& setup, const History& history, const Rubric& rubric);

} // namespace espgrade
