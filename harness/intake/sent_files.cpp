#include "harness/intake/sent_files.hpp"

#include "harness/course/course.hpp"
#include "harness/support/folders.hpp"

#include <fmt/core.h>

#include <fstream>

namespace espgrade {
namespace {

/// Far below those of a class's download, as every student can send archives at any time.
constexpr ArchiveLimits upload_limits{32 * mebibyte, 10'000, 4};

TreeFile archive_on_disk(std::string_view content, const fs::path& location) {
    if (!(std::ofstream(location, std::ios::binary) << content << std::flush)) {
        throw_system_failure("write " + location.string());
    }
    return file_on_disk(location);
}

TreeFile file_in_memory(std::string_view content, const fs::path& path) {
    return content.size() > most_source_bytes
               ? refused_file(fmt::format("{} is over the limit of {} MiB", path.string(),
                                          most_source_bytes / mebibyte))
               : TreeFile{[content] { return std::string(content); }};
}

} // namespace

FileTree opened_tree_of(const std::vector<SentFile>& sent, const std::string& encoding) {
    std::optional<ScratchFolder> scratch;
    FileTree files;
    for (const auto& [name, content, sha256] : sent) {
        if (is_clutter(name)) {
            continue;
        }
        TreeFile file =
            is_archive(name)
                ? archive_on_disk(content, (scratch ? *scratch : scratch.emplace()).path() /
                                               std::to_string(files.size()))
                : file_in_memory(content, name);
        files[name] = std::move(file);
    }
    return with_archives_opened(std::move(files), upload_limits, names_in(encoding));
}

bool is_code_file(const fs::path& name) {
    return track_of(name) || contains(" .c .h .hh .hpp .hxx .cuh .inc .inl .py ",
                                      ' ' + ascii_lower(name.extension().string()) + ' ');
}

} // namespace espgrade
