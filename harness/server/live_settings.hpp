// Reads a course's settings again while the server runs.
//
// An editor empties the file before it writes, and a full disk leaves it so. Every key has a
// default, so such a file is valid, but it would change the task and show students who are left
// out.
#pragma once

#include "harness/course/course.hpp"
#include "harness/course/course_file.hpp"

namespace espgrade {

/// Whether `text` seems to be what is left of `earlier` after a save that did not finish.
bool looks_cut_off(std::string_view text, std::string_view earlier);

/// `in_force` are the texts of the last settings that were read, and become the new ones. Throws an
/// InputError, and leaves them as they are, if a file is broken or looks cut off.
Course read_course_again(const fs::path& folder, CourseTexts& in_force);

/// Changes whenever one of the settings' files is saved, added or removed.
using SettingsStamp = std::map<std::string, fs::file_time_type>;
SettingsStamp stamp_of_settings(const fs::path& folder);

} // namespace espgrade
