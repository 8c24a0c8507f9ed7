// The settings that `init` and `assignment add` write, with comments.
#pragma once

#include "harness/course/assignment.hpp"

namespace espgrade {

/// A course.toml that holds the assignment too, with every key and its default.
std::string course_template(const Assignment& assignment);
/// A course.toml for a course whose assignments all have files of their own.
std::string course_template();
/// Such a file. `opens` is a time as the user has typed it, or empty.
std::string assignment_template(const Assignment& assignment, const std::string& opens);

/// The text as a value in TOML.
std::string toml_text(const std::string& text);

} // namespace espgrade
