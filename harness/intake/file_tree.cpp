#include "harness/intake/file_tree.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

namespace espgrade {

bool is_clutter(const fs::path& path) {
    return std::ranges::any_of(path, [](const fs::path& part) {
        const std::string name = ascii_lower(part.string());
        return name.starts_with('.') || name.ends_with('~') || name == "__macosx" ||
               name == "thumbs.db" || name == "desktop.ini" || name == "cmakefiles" ||
               name == "site-packages" || name == "__pycache__";
    });
}

TreeFile refused_file(std::string reason) {
    return {[text = std::move(reason)]() -> std::string { throw InputError(text); }};
}

TreeFile file_on_disk(const fs::path& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    return {[path] { return read_file(path, most_source_bytes); }, status.st_mtime, path};
}

FileTree tree_of_folder(const fs::path& root, const NameDecoder& decode) {
    FileTree tree;
    std::vector<fs::path> folders{""};
    for (std::size_t i = 0; i < folders.size(); ++i) {
        throw_if_interrupted();
        for (const fs::path& path : list_folder(root / folders[i])) {
            const fs::path relative = folders[i] / path.filename();
            const fs::file_status status = fs::symlink_status(path);
            if (is_clutter(path.filename())) {
                continue;
            }
            if (fs::is_directory(status)) {
                folders.push_back(relative);
                // So that a student whose folder is empty is still seen.
                tree[decode((relative / "").string())] = {};
                continue;
            }
            tree[decode(relative.string())] =
                fs::is_symlink(status)
                    ? refused_file(path.filename().string() + " is a link, which is not followed")
                    : file_on_disk(path);
        }
        if (tree.size() > most_entries) {
            throw InputError(
                fmt::format("{} holds over {} files and folders", root.string(), most_entries));
        }
    }
    return tree;
}

} // namespace espgrade
