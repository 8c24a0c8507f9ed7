// Reads a course's settings: course.toml, and a file for each further assignment.
#pragma once

#include "harness/course/course.hpp"

namespace espgrade {

constexpr const char* assignments_folder_name = "assignments";
constexpr const char* database_file_name = "espgrade.db";
/// Where a starter kit and a bundle have an instructor's own task.
constexpr const char* carried_task_folder = "task";
constexpr const char* lock_file_name = ".espgrade.lock";

/// Reads the settings, and the tasks and the files that they name. Throws an InputError.
Course read_course(const fs::path& folder);
/// The one that has this name, or else the only one. Throws an InputError.
Assignment read_assignment(const fs::path& folder, std::string_view name = "");

/// The settings' files, by their paths from the course's folder.
using CourseTexts = std::map<std::string, std::string>;

// The steps of read_course.
Words settings_files_in(const fs::path& folder);
CourseTexts read_course_texts(const fs::path& folder);
Course parse_course(const CourseTexts& texts, const fs::path& folder);

/// Whether course.toml has a `name`, a `task` or a `track`. If not, it has an assignment only for
/// as long as the course has no other.
bool names_own_assignment(std::string_view course_text);
/// Whether course.toml has any key that is not the whole course's.
bool has_assignment_keys(std::string_view course_text);
/// The name of the assignment in `folder`/course.toml, as a starter kit has it. Empty if there is
/// no such file, or if the folder has other assignments too.
std::string name_in_kit(const fs::path& folder);

/// The assignment's settings as students get them, as one course.toml: without the instructor's
/// comments, with the task and the molecules beside the file, and naming the grading device.
std::string public_course_text(const fs::path& folder, const Course& course,
                               const Assignment& assignment);

/// The task and this assignment's rules, in Markdown.
std::string assignment_sheet(const Course& course, const Assignment& assignment);
/// The same Markdown without its title, and without the parts about the terminal.
std::string assignment_statement(const Assignment& assignment);

enum class DateMeans : std::uint8_t { end_of_day, start_of_day };

/// Reads 2027-03-21T18:00:00+01:00 and its shorter forms, 21. 3. 2027 18:00, and Moodle's "Sunday,
/// 21 March 2027, 6:00 PM". Throws an InputError.
UnixTime parse_time(std::string_view text, const Calendar& calendar,
                    DateMeans date_alone = DateMeans::end_of_day);

} // namespace espgrade
