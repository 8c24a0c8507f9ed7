// Nothing in an archive is ever written to disk under its own name.
#pragma once

#include "harness/intake/file_tree.hpp"

namespace espgrade {

/// By its name: zip, or tar with the usual compressions.
bool is_archive(const fs::path& path);
/// "a" for "a.tar.gz" and for "a.cu".
std::string stem_of(const fs::path& path);

/// Throws an InputError if it is damaged or past a limit. Entries that would lie outside it go to
/// `escaping`.
FileTree tree_of_archive(const TreeFile& file, const std::string& name,
                         std::vector<std::string>& escaping);

/// Replaces each archive among one student's files by a folder of what it holds. Throws an
/// InputError.
FileTree with_archives_opened(FileTree files);

} // namespace espgrade
