// The files of a live hand-in, as the student sent them.
#pragma once

#include "harness/intake/file_tree.hpp"
#include "leaderboard/store/receipt_store.hpp"

namespace espgrade {

/// Each archive is replaced by a folder of what it holds. `sent` has to outlive the tree. Throws an
/// InputError.
FileTree opened_tree_of(const std::vector<SentFile>& sent, const std::string& encoding);

/// By its suffix: a solution on any track, or a header. All else is an attachment, such as a
/// report.
bool is_code_file(const fs::path& name);

} // namespace espgrade
