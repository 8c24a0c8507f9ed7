#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// Those that something was timed on.
std::set<std::string> devices_in(const History& history);

/// The standings that count: those on the frozen ranking's devices, the course's machines, or else
/// the grading device. `device` picks another by a part of its name. Throws an InputError.
Standings current_standings(const History& history, const Course& course,
                            const std::string& device);

/// By id, name or e-mail address. Throws an InputError.
const Standing& row_named(const std::string& student, const History& history,
                          const Standings& standings);

} // namespace espgrade
