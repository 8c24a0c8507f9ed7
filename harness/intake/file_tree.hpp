#pragma once

#include "harness/support/encoding.hpp"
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

/// A file whose read() throws an InputError with this reason.
TreeFile refused_file(std::string reason);

/// A file that the user named.
TreeFile file_on_disk(const fs::path& path);

/// What an operating system, an editor or a package manager leaves in a folder.
bool is_clutter(const fs::path& path);

/// Makes text of a path's bytes.
using NameDecoder = std::function<std::string(std::string_view)>;

/// Reads the names that are not UTF-8 in `encoding`, which may be empty.
inline NameDecoder names_in(const std::string& encoding) {
    return [encoding](std::string_view bytes) { return decode_name(bytes, encoding); };
}

/// Follows no link below `root`: a student's could point at a classmate's work.
FileTree tree_of_folder(const fs::path& root, const NameDecoder& decode = names_in(""));

// Nothing in an archive is ever written to disk under its own name.

struct ArchiveLimits {
    std::size_t unpacked_bytes = 2048 * mebibyte; ///< For each archive, as is `entries`.
    std::size_t entries = most_entries;
    int archives = 8; ///< Among one student's files.
};

/// Whether its name is that of a zip, or of a tar with one of the usual compressions.
bool is_archive(const fs::path& path);
/// "a" for "a.tar.gz" and for "a.cu".
std::string stem_of(const fs::path& path);

/// Throws an InputError if it is damaged or past a limit. Entries that would lie outside it go to
/// `escaping`.
FileTree tree_of_archive(const TreeFile& file, const std::string& name,
                         std::vector<std::string>& escaping, const ArchiveLimits& limits = {},
                         const NameDecoder& decode = names_in(""));

/// Replaces each archive among one student's files by a folder of what it holds. Throws an
/// InputError.
FileTree with_archives_opened(FileTree files, const ArchiveLimits& limits = {},
                              const NameDecoder& decode = names_in(""));

/// A zip of these paths and contents, in order. Every entry is dated now.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& files);

} // namespace espgrade
