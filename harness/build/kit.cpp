#include "harness/build/kit.hpp"

#include <algorithm>

namespace espgrade {

std::string_view embedded_file(std::string_view name) {
    const std::span<const EmbeddedFile> files = embedded_files();
    const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
    return found != files.end() ? found->content : "";
}

Kit::Kit() {
    for (const EmbeddedFile& embedded : embedded_files()) {
        const bool is_reference =
            embedded.name.starts_with("cpu-") || embedded.name.starts_with("gpu-");
        const fs::path path = is_reference ? reference(embedded.name) : file(embedded.name);
        fs::create_directories(path.parent_path());
        write_file(path, embedded.content);
        fs::permissions(path, fs::perms::owner_read | fs::perms::owner_exec);
    }
}

} // namespace espgrade
