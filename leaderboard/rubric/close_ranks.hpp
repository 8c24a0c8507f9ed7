// Who has to be timed again before the ranks can be trusted. All standings here are of one machine.
#pragma once

#include "leaderboard/rubric/drift_limit.hpp"
#include "leaderboard/rubric/standings.hpp"

#include <functional>

namespace espgrade {

/// Accepted results to time in interleaved rounds, by their submissions.
using TimingGroup = std::map<SubmissionId, ResultId>;

/// A result needs another timing if
/// - it was timed only once,
/// - it is an entry, and close to another entry that was not timed with it, or
/// - it is an entry, and the entries differ in their day, their yardstick's speed or their clock.
/// After a freeze only the first rule holds, and only for results that came after the freeze.
TimingGroup unsettled_timings(const Standings& standings, DriftLimit drift);

/// If anything is unsettled, adds all entries and their students' nearly as fast submissions. This
/// is for a machine that cannot be asked a second time.
TimingGroup unsettled_with_whole_field(const Standings& standings, DriftLimit drift);

/// Has `time_together` time a growing group until nothing is unsettled. False if that fails.
bool settle_ranks(const std::function<Standings()>& current_standings, DriftLimit drift,
                  const std::function<void(const TimingGroup&)>& time_together);

} // namespace espgrade
