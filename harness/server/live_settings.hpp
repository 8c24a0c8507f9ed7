// Reads course.toml again while the server runs.
//
// An editor empties the file before it writes, and a full disk leaves it so. Every key has a
// default, so such a file is valid, but it would change the task and show students who are left
// out.
#pragma once

#include "harness/course/course.hpp"

namespace espgrade {

/// Whether `text` seems to be what is left of `earlier` after a save that did not finish.
bool looks_cut_off(std::string_view text, std::string_view earlier);

/// `text_in_force` is that of the last settings that were read, and becomes the new one. Throws an
/// InputError, and leaves it as it is, if the file is broken or looks cut off.
Course read_course_again(const fs::path& folder, std::string& text_in_force);

} // namespace espgrade
