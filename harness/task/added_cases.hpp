// Small cases that espgrade adds to a task's own list, for the bugs that only some sizes show.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

/// The waiver that forgives all added cases at once.
constexpr const char* added_cases_waiver = "added";

/// The added cases follow from the task and the listed cases alone, so everyone gets the same. They
/// keep the task's promises, and no size in them is above the largest that is listed. There are two
/// kinds:
///
///   added-like-timed   Sizes that divide those of the case "timed", so that code takes the same
///                      fast path. These cases are always sanitized.
///   added-n-257        One size is the least that is allowed, or is just below, at or just above
///                      32, 64, ... 1024.
std::vector<Case> added_cases(const Task& task, Track track, const CaseSet& listed);

} // namespace espgrade
