#pragma once

#include "harness/course/course.hpp"

namespace espgrade {

/// A solution that compiles and computes nothing.
std::string solution_skeleton(Track track);

/// The task and this course's rules, in Markdown.
std::string assignment_sheet(const Course& course);

} // namespace espgrade
