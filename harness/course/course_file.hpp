// Reads course.toml, and writes the files that follow from it.
#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

constexpr const char* course_file_name = "course.toml";
constexpr const char* database_file_name = "espgrade.db";
/// Where a starter kit and a bundle have an instructor's own task.
constexpr const char* carried_task_folder = "task";
constexpr const char* lock_file_name = ".espgrade.lock";

/// Reads `folder`/course.toml and the task and the files that it names. Throws an InputError.
Course read_course(const fs::path& folder);
// The two steps of that.
std::string read_course_text(const fs::path& folder);
Course parse_course(std::string_view text, const fs::path& folder);

class TomlSection;

/// Reads `molecules` and `molecule_size` under [cases], for a task that takes molecules.
void read_molecule_cases(TomlSection& section, const fs::path& folder, Assignment& assignment);

/// The lines of course.toml's template for those two keys.
constexpr const char* molecule_settings =
    "molecules = []  # PQR files, relative to this folder, each checked as one more case.\n"
    "molecule_size = 49  # Their grids' size.\n";

/// Every key with its default and a comment.
std::string course_template(const Course& course);

/// `folder`'s settings as students get them: without the instructor's comments, with the task and
/// the molecules beside the file, and naming the grading device.
std::string public_course_text(const fs::path& folder, const Course& course);

/// The task and this course's rules, in Markdown.
std::string assignment_sheet(const Course& course);

/// Reads 2027-03-21T18:00:00+01:00 and its shorter forms, 21. 3. 2027 18:00, and Moodle's "Sunday,
/// 21 March 2027, 6:00 PM". A date alone is the end of that day. Throws an InputError.
UnixTime parse_time(std::string_view text, const Calendar& calendar);

} // namespace espgrade
