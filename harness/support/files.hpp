#pragma once

#include "harness/support/descriptor.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace espgrade {

namespace fs = std::filesystem;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// A file that the user named. Throws an InputError that says why it cannot be had.
std::string read_file(const fs::path& path, std::size_t most_bytes);

/// Opens such a file, for one that is too large to hold in memory.
Descriptor open_file(const fs::path& path, std::size_t most_bytes);

/// A file that a sandboxed program may have made: a link, a pipe or a larger file gives nothing.
std::optional<std::string> read_untrusted_file(const fs::path& path, std::size_t most_bytes);

/// Writes a draft and renames it, so that nobody sees half of the file. Throws a MachineError.
void write_file(const fs::path& path, std::string_view content);

/// Like write_file, for a path that the user gave: one that cannot be a file is an InputError.
void write_output(const fs::path& path, std::string_view content);

/// Like write_output, but only the file's owner can read it.
void write_private_output(const fs::path& path, std::string_view content);

/// Throws the InputError that write_output would.
void require_writable(const fs::path& path);

/// Throws an InputError if writing `output` would destroy `input`.
void require_distinct(const fs::path& output, const fs::path& input);

/// Makes the folder and its parents, unless it is there. Throws an InputError.
void make_folder(const fs::path& folder);

/// Removes the half-written files that a killed write_file has left there.
void remove_dead_drafts(const fs::path& folder);

/// The folder's entries, sorted. Throws an InputError.
std::vector<fs::path> list_folder(const fs::path& folder);

/// Looks on PATH and then in `fallbacks`, unless `name` is a path. Links are resolved.
std::optional<fs::path> find_program(const std::string& name, std::vector<fs::path> fallbacks = {});

/// Empty if it is not set.
std::string environment_variable(const char* name);

} // namespace espgrade
