#pragma once

#include "harness/support/files.hpp"

#include <functional>
#include <map>

namespace espgrade {

constexpr std::size_t most_source_bytes = 4 * mebibyte;

constexpr std::size_t most_entries = 200'000;

struct TreeFile {
    /// Gives the bytes, or throws an InputError. Null for a folder.
    std::function<std::string()> read;
    std::int64_t modified_at = 0;
    fs::path location{}; ///< Where it lies on disk, if it does. An archive always does.
};

/// By their path below a root. A folder's path ends in a slash.
using FileTree = std::map<fs::path, TreeFile>;

/// Stands for a file that is not read, for this reason.
TreeFile refused_file(std::string reason);

/// A file that the user named.
TreeFile file_on_disk(const fs::path& path);

/// What an operating system or an editor leaves in a folder.
bool is_clutter(const fs::path& path);

/// Follows no link below `root`: a student's could point at a classmate's work.
FileTree tree_of_folder(const fs::path& root);

} // namespace espgrade
