// The one place that decides which of a submission's results counts, and at which speed.
#pragma once

#include "leaderboard/records/history.hpp"
#include <limits>

namespace espgrade {

struct CountingResult {
    const ResultSummary* result = nullptr; ///< Null if the submission has never been run.
    /// No further run is needed. Otherwise the result is only the best guess so far.
    bool is_final = false;
};

/// A result is final if a real device of `setup` judged the student under today's waivers, and its
/// clock could time the cases. A trusted emulator can stand in for that device. Of several, the
/// latest counts. Results with an id above `last` are not looked at.
CountingResult counting_result(const SubmissionHistory& submission, const Setup& setup,
                               ResultId last = std::numeric_limits<ResultId>::max());

/// Whether a run on this target and setup could tell something new about the submission.
bool needs_run(const SubmissionHistory& submission, Target target, const Setup& setup);

/// Gives all accepted copies of the same code one measurement on each machine, so that handing a
/// file in again cannot draw a luckier speed. It is that of the copy that was regraded last, or
/// else of the first that was timed in rounds, or else of the first. After a freeze, a regrade
/// changes the speeds of the regraded copies alone.
void share_speeds(History& history);

} // namespace espgrade
