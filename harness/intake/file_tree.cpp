#include "harness/intake/file_tree.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace espgrade {

bool is_clutter(const fs::path& path) {
    return std::ranges::any_of(path, [](const fs::path& part) {
        const std::string name = ascii_lower(part.string());
        return name.starts_with('.') || name.ends_with('~') || name == "__macosx" ||
               name == "thumbs.db" || name == "desktop.ini" || name == "cmakefiles";
    });
}

FileTree tree_of_folder(const fs::path& root) {
    constexpr std::size_t most_entries = 200'000;
    FileTree tree;
    std::vector<fs::path> folders{""};
    for (std::size_t i = 0; i < folders.size(); ++i) {
        for (const fs::path& path : list_folder(root / folders[i])) {
            const fs::path relative = folders[i] / path.filename();
            const fs::file_status status = fs::symlink_status(path);
            if (is_clutter(path.filename())) {
                continue;
            }
            if (fs::is_directory(status)) {
                folders.push_back(relative);
                // So that a student whose folder is empty is still seen.
                tree[decode_name((relative / "").string())] = nullptr;
                continue;
            }
            tree[decode_name(relative.string())] = [path, is_link = fs::is_symlink(status)] {
                if (is_link) {
                    throw InputError(fmt::format("{} is a link, which is not followed",
                                                 path.filename().string()));
                }
                return read_file(path, most_source_bytes);
            };
        }
        if (tree.size() > most_entries) {
            throw InputError(
                fmt::format("{} holds over {} files and folders", root.string(), most_entries));
        }
    }
    return tree;
}

} // namespace espgrade
