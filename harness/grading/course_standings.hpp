#pragma once

#include "harness/course/assignment.hpp"
#include "harness/support/file_lock.hpp"
#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// Those that something was timed on.
std::set<std::string> devices_in(const History& history);

/// The standings that count: those on the frozen ranking's devices, the course's machines, or else
/// the grading device. `device` picks another by a part of its name. Throws an InputError.
Standings current_standings(const History& history, const Assignment& assignment,
                            const std::string& device, const SlipLedger& earlier = {});

/// Empty if a new result on `device` would count for the points. Else a sentence with the remedy.
std::string why_results_do_not_count(const std::string& device, const History& history,
                                     const Standings& standings, const Assignment& assignment);

/// The id that an id, a login, a name or an e-mail address stands for, or else the text itself.
/// Throws an InputError if it fits several students.
std::string student_named(const std::string& typed, const History& history);
/// The same before merges. New facts are stored under this, so that they part again with a merge.
std::string id_named(const std::string& typed, const History& history);

/// Likewise, but it also throws if they are not in the course.
const Standing& row_named(const std::string& typed, const History& history,
                          const Standings& standings);

/// For `leave_out`, where a misspelt id must not publish someone who asked not to be, but may
/// still name someone who was dropped. Throws an InputError.
std::string student_to_leave_out(const std::string& typed, const History& history,
                                 const Standings& standings);

/// Says so if there are timings from devices that the points do not go by.
void tell_of_other_devices(const History& history, const Standings& standings,
                           const Notify& notify);

} // namespace espgrade
