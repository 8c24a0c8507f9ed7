// Who has to be timed again before the ranks can be trusted. All standings here are of one machine.
#pragma once

#include "leaderboard/rubric/drift_limit.hpp"
#include "leaderboard/rubric/standings.hpp"

#include <functional>

namespace espgrade {

/// Accepted results to time in interleaved rounds, by their submissions.
using TimingGroup = std::map<SubmissionId, ResultId>;

/// The results that were timed only once, entries close to one that was not timed with them, and
/// all entries if they were timed on different days, beside different yardsticks or by different
/// clocks. After a freeze, only the first kind, and only if they came after it.
TimingGroup unsettled_timings(const Standings& standings, DriftLimit drift);

/// Those of unsettled_timings and, if there are any, all entries and their students' nearly as fast
/// submissions. This is for a machine that gets only one go.
TimingGroup unsettled_with_whole_field(const Standings& standings, DriftLimit drift);

/// Has `time_together` time a growing group until nothing is unsettled. False if that fails.
bool settle_ranks(const std::function<Standings()>& current_standings, DriftLimit drift,
                  const std::function<void(const TimingGroup&)>& time_together);

} // namespace espgrade
