// The files that an assignment asks for beside the code, such as a report.
#pragma once

#include "harness/intake/file_tree.hpp"
#include "harness/support/text.hpp"

#include <set>

namespace espgrade {

/// For Submission::file_names. Of a great many files, it lists those in the outer folders.
Words file_names_in(const FileTree& files);

/// Those of `wanted` that none of `names` fits. A * stands for any text. Letter case does not
/// matter, and neither does the number that Canvas or a browser adds to a second upload.
Words missing_files(const Words& wanted, const std::set<std::string>& names);

/// Tells the student. Empty if nothing is missing.
std::string missing_files_text(const Words& missing);

} // namespace espgrade
