// The files that the build puts into the program.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace espgrade {

struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

/// Defined in a file that the build generates.
std::span<const EmbeddedFile> embedded_files();

/// Empty if this build has no such file, as one without CUDA has no GPU references.
inline std::string_view embedded_file(std::string_view name) {
    const std::span<const EmbeddedFile> files = embedded_files();
    const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
    return found != files.end() ? found->content : "";
}

} // namespace espgrade
