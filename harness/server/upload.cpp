#include "harness/server/upload.hpp"

#include "harness/intake/sources.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/folders.hpp"

#include <fmt/core.h>

#include <fstream>

namespace espgrade {
namespace {

/// Far below those of a class's download, as every student can send archives at any time.
constexpr ArchiveLimits upload_limits{32 * mebibyte, 10'000, 4};

/// A relative path keeps its folders, which an #include may name. Any other is the sender's own.
fs::path path_in_upload(const std::string& file_name) {
    constexpr std::size_t most_name_bytes = 1024;
    if (file_name.empty() || file_name.size() > most_name_bytes ||
        file_name.find('\0') != file_name.npos) {
        throw InputError("a file has no name, or one that no file can have");
    }
    const fs::path path =
        fs::path(replace_all(decode_name(file_name), "\\", "/")).lexically_normal();
    return path.is_absolute() || *path.begin() == ".." || path.begin()->string().ends_with(':')
               ? path.filename()
               : path;
}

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

bool is_heavy(const std::vector<FormPart>& parts) {
    std::size_t bytes = 0;
    for (const FormPart& part : parts) {
        bytes += is_archive(part.file_name) ? mebibyte : part.content.size();
    }
    return bytes > mebibyte / 8;
}

Upload upload_in(const std::vector<FormPart>& parts, const Course& course) {
    std::optional<ScratchFolder> scratch;
    std::vector<std::string_view> contents;
    std::map<fs::path, std::string_view> sent;
    FileTree files;
    for (const auto& [name, file_name, content] : parts) {
        // A browser sends an empty part when nothing was chosen.
        if (name != "file" || (file_name.empty() && content.empty())) {
            continue;
        }
        contents.push_back(content);
        const fs::path path = path_in_upload(file_name);
        if (sent.try_emplace(path, content).first->second != content) {
            throw InputError(fmt::format("two different files are called {}", path.string()));
        }
        if (is_clutter(path)) {
            continue;
        }
        files[path] =
            is_archive(path)
                ? archive_on_disk(content, (scratch ? *scratch : scratch.emplace()).path() /
                                               std::to_string(contents.size()))
                : file_in_memory(content, path);
    }
    if (contents.empty()) {
        throw InputError(
            fmt::format("no file came with it; choose {}, or a zip", solution_names(course.track)));
    }
    Sources sources = find_sources(with_archives_opened(std::move(files), upload_limits),
                                   *course.task, course.track);
    std::size_t bytes = 0;
    for (const SourceFile& file : sources) {
        bytes += file.text.size();
    }
    if (bytes > most_source_bytes) {
        throw InputError(fmt::format("the solution and its headers are over the limit of {} MiB",
                                     most_source_bytes / mebibyte));
    }
    return {std::move(sources), sha256_of(contents)};
}

} // namespace espgrade
