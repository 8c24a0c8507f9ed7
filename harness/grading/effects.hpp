// Decisions and imports in words, and what they have changed.
#pragma once

#include "harness/grading/course_state.hpp"
#include "leaderboard/views/decisions_view.hpp"

namespace espgrade {

/// A line for each student whose points differ, in any assignment. Empty if nobody's do.
std::string point_changes(const CourseState& before, const CourseState& after);

/// Names the students whose tokens or private addresses work before, but not after. Empty if there
/// are none.
std::string ended_access_text(const CourseState& before, const CourseState& after);

/// For staff: all decisions and then all imports, oldest first. With an assignment's name, it
/// leaves out those of the others. With a student, it has only the decisions about them.
std::vector<DecisionWords> listed_decisions(const CourseState& state, const std::string& assignment,
                                            const std::string& student = "");

} // namespace espgrade
