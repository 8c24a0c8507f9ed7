// The files that an assignment asks for beside the code, such as a report.
#pragma once

#include "harness/intake/file_tree.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/records/result.hpp"

#include <set>

namespace espgrade {

/// For Submission::file_names. Of a great many files, it lists those in the outer folders.
Words file_names_in(const FileTree& files);

/// Those of `wanted` that none of `names` fits. A * stands for any text. Letter case does not
/// matter, and neither does the number that Canvas or a browser adds to a second upload.
Words missing_files(const Words& wanted, const std::set<std::string>& names);

/// Whether the file's name fits one of `wanted`, in the same way.
bool is_wanted_file(const fs::path& file, const Words& wanted);
/// For Submission::reports. It takes the first few, and passes over any that is too large to read.
std::vector<SourceFile> reports_in(const FileTree& files, const Words& wanted);

/// Tells the student. Empty if nothing is missing.
std::string missing_files_text(const Words& missing);

} // namespace espgrade
