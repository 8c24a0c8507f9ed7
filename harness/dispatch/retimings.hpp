#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

/// A bundle judges everything in it anew, also what was sent only to be timed with the others. This
/// turns the run of a submission that already has its verdict into a retiming, which cannot change
/// that verdict, and drops it if the ranking is final. For those in `judged_now`, which the same
/// command has judged for the first time, a fault is still a verdict.
Harvest with_retimings_apart(Harvest harvest, const History& history,
                             const std::set<SubmissionId>& judged_now = {});

} // namespace espgrade
