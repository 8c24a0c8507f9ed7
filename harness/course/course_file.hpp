#pragma once

#include "harness/course/course.hpp"

namespace espgrade {

constexpr const char* course_file_name = "course.toml";
constexpr const char* database_file_name = "espgrade.db";
constexpr const char* lock_file_name = ".espgrade.lock";

/// Reads `folder`/course.toml and the molecules that it lists. Throws an InputError.
Course read_course(const fs::path& folder);

/// Every key with its default and a comment.
std::string course_template(Track track);

/// `folder`'s settings as students get them: without the instructor's comments, with the molecules
/// beside the file, and naming the grading device.
std::string public_course_text(const fs::path& folder, const Course& course);

/// Throws an InputError that names the file and the cause.
std::vector<sAtom> read_molecule(const fs::path& path);

} // namespace espgrade
