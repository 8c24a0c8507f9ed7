#include "harness/server/upload.hpp"

#include "harness/intake/further_files.hpp"
#include "harness/intake/sent_files.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/encoding.hpp"

#include <fmt/core.h>

#include <climits>

namespace espgrade {
namespace {

/// A relative path keeps its folders, which an #include may name. Any other is the sender's own.
fs::path path_in_upload(const std::string& file_name, const std::string& encoding) {
    constexpr std::size_t most_name_bytes = 1024;
    if (file_name.empty() || file_name.size() > most_name_bytes ||
        file_name.find('\0') != file_name.npos) {
        throw InputError("a file has no name, or one that no file can have");
    }
    const fs::path path =
        fs::path(replace_all(decode_name(file_name, encoding), "\\", "/")).lexically_normal();
    return path.is_absolute() || *path.begin() == ".." || path.begin()->string().ends_with(':')
               ? path.filename()
               : path;
}

/// Staff get the files by these names, so each has to be possible beside the others on a disk.
void require_storable(const fs::path& path, const std::vector<SentFile>& others) {
    if (!path.has_filename() || path.filename() == "." || path.filename() == ".." ||
        std::ranges::any_of(path,
                            [](const fs::path& part) { return part.native().size() > NAME_MAX; })) {
        throw InputError(fmt::format("no file can be called {:.300}", path.string()));
    }
    for (const SentFile& other : others) {
        if (other.name.starts_with(path.string() + '/') ||
            path.string().starts_with(other.name + '/')) {
            throw InputError(
                fmt::format("{} and {} cannot both be files", other.name, path.string()));
        }
    }
}

/// A file that comes twice is listed once.
void add_sent_file(const FormPart& part, const std::string& encoding,
                   std::vector<SentFile>& files) {
    const fs::path path = path_in_upload(part.file_name, encoding);
    const auto same = std::ranges::find(files, path.string(), &SentFile::name);
    if (same == files.end()) {
        require_storable(path, files);
        files.push_back({path, std::string(part.content), sha256_of({part.content})});
    } else if (same->content != part.content) {
        throw InputError(fmt::format("two different files are called {}", path.string()));
    }
}

void require_usable(const Sources& sources, Track track) {
    std::size_t bytes = 0;
    for (const SourceFile& file : sources) {
        bytes += file.text.size();
    }
    if (bytes > most_source_bytes) {
        throw InputError(fmt::format("the solution and its headers are over the limit of {} MiB",
                                     most_source_bytes / mebibyte));
    }
    for (const SourceFile& file : std::span(sources).first(info_of(track).files.size())) {
        if (trimmed(file.text).empty()) {
            throw InputError(fmt::format("{} is empty; save it, and send it again", file.name));
        }
    }
}

} // namespace

bool is_heavy(const std::vector<FormPart>& parts) {
    std::size_t bytes = 0;
    for (const FormPart& part : parts) {
        bytes += is_archive(part.file_name) ? mebibyte : part.content.size();
    }
    return bytes > mebibyte / 8;
}

Upload upload_in(const std::vector<FormPart>& parts, const Assignment& assignment,
                 const std::string& encoding) {
    std::vector<std::string_view> contents;
    std::vector<SentFile> files;
    for (const FormPart& part : parts) {
        if (part.name != "file" && !part.file_name.empty()) {
            throw InputError(fmt::format("{:.200} came in a part called '{:.60}', and not 'file'",
                                         part.file_name, part.name));
        }
        // A browser sends an empty part when nothing was chosen.
        if (part.name == "file" && !(part.file_name.empty() && part.content.empty())) {
            contents.push_back(part.content);
            add_sent_file(part, encoding, files);
        }
    }
    if (contents.empty()) {
        throw InputError(fmt::format("no file came with it; choose {}, or a zip",
                                     assignment.form().files_text()));
    }
    const FileTree tree = opened_tree_of(files, encoding);
    Sources sources = find_sources(tree, *assignment.task, assignment.form());
    require_usable(sources, assignment.track);
    return {std::move(sources), sha256_of(contents), std::move(files), file_names_in(tree)};
}

} // namespace espgrade
