// What one submission earns in a part for being right, or for its speed.
#pragma once

#include "leaderboard/rubric/score.hpp"

namespace espgrade {

/// How a result did on the cases of a part for being right.
struct CaseTally {
    std::vector<std::string> right;
    std::vector<std::string> wrong;
    std::vector<std::string> not_run;
    /// It is right on all the part's cases but fails elsewhere, which counts as one more case.
    bool fails_elsewhere = false;
    /// It failed in a way that no case can make up for, such as a compile error.
    bool fails_as_a_whole = false;
    double share = 0;      ///< Of the part's points.
    bool may_rise = false; ///< The cases that were not run could raise the share.
};

CaseTally tally_of(const Part& part, Verdict verdict, std::span<const CaseResult> cases,
                   const Waivers& waivers);
CaseTally tally_of(const Part& part, const ResultSummary& result);

/// The speeds that a part's points go by on one machine: one for each of its cases if it is
/// partial, and otherwise one for all of them.
std::vector<RatedSpeed> speeds_for(const Part& part, const RatedSpeed& whole);

/// The lowest share that `speeds`, each times `factor`, earn by their machines' thresholds.
double efficiency_share(std::span<const RatedSpeed> speeds, double factor = 1);
/// The same by the part's own cases and thresholds.
double speed_share(const Part& part, std::span<const RatedSpeed> speeds, double factor = 1);

/// `points` less the penalty for those of the late days that no slip day covers.
double after_penalty(double points, int days_late, int slip_days, const LatePolicy& late);

/// The share of the part's points that the submission earns if it is on time. Empty if that is not
/// yet known, and for a part that is not automatic.
std::optional<double> share_in(const Part& part, const Score& score);
/// What it earns after the penalty for lateness.
std::optional<double> points_in(const Part& part, const Score& score, int slip_days,
                                const Rubric& rubric);

} // namespace espgrade
