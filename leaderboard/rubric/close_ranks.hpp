#pragma once

#include "leaderboard/rubric/standings.hpp"

#include <functional>

namespace espgrade {

/// The submissions whose speeds cannot be trusted until they are timed in interleaved rounds: those
/// timed only once, entries close to one that was not timed with them, and all entries if they were
/// timed on different days. After a freeze, only the first kind. `standings` are of one machine.
/// If there are any, the entries that `joins` accepts come with them.
std::map<SubmissionId, ResultId>
unsettled_timings(const Standings& standings, const std::function<bool(SubmissionId)>& joins = {});

} // namespace espgrade
