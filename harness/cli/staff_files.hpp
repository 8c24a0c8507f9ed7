#pragma once

#include "harness/cli/course_view.hpp"
#include "leaderboard/site/site.hpp"

namespace espgrade {

/// Writes the overview into the course's folder, with a page for each student that has the notes
/// and flags too. Gives the overview's path.
fs::path write_overview(std::span<const Site> sites, const CourseView& view);

/// Calls `work` from several threads.
void for_each_student(const CourseView& view, const std::function<void(const CourseRow&)>& work);

} // namespace espgrade
