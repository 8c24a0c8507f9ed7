#pragma once

#include "harness/support/files.hpp"

#include <functional>
#include <map>

namespace espgrade {

constexpr std::size_t most_source_bytes = 4 * mebibyte;

/// Files by their path below a root, each as a function that reads it or throws an InputError.
using FileTree = std::map<fs::path, std::function<std::string()>>;

/// What an operating system or an editor leaves in a folder.
bool is_clutter(const fs::path& path);

/// Follows no link below `root`: a student's could point at a classmate's work.
FileTree tree_of_folder(const fs::path& root);

} // namespace espgrade
