#include "harness/task/task_folder.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/toml_section.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr std::size_t most_task_file_bytes = 16 * mebibyte;
constexpr std::string_view base64_folder = "base64/";

bool is_used_file(const fs::path& name) {
    constexpr std::array suffixes{".toml", ".h",   ".hpp", ".cuh", ".cpp", ".cu",      ".cl",
                                  ".md",   ".txt", ".csv", ".inc", ".inl", ".compiled"};
    // Other Python files are the instructor's own scripts.
    return name == "skeleton.py" ||
           (!name.string().starts_with('.') &&
            std::ranges::find(suffixes, name.extension().string()) != suffixes.end());
}

/// A text gets plain line ends, so that it gives the same inputs from whichever system it was saved
/// on. Any other file stays as it is.
std::string read_data_file(const fs::path& path) {
    const auto has_suffix = [&](std::string_view suffixes) {
        return contains(suffixes, ' ' + ascii_lower(path.extension().string()) + ' ');
    };
    std::string bytes = read_file(path, most_task_file_bytes);
    const bool is_plain_text = is_utf8(bytes) && std::ranges::none_of(bytes, [](unsigned char c) {
                                   return std::iscntrl(c) != 0 && std::isspace(c) == 0;
                               });
    return has_suffix(" .txt .csv .tsv ") ||
                   (is_plain_text && !has_suffix(" .bin .raw ") && !is_photograph(path, bytes))
               ? decode_text(bytes, path.string())
               : bytes;
}

} // namespace

TaskFiles read_task_files(const fs::path& folder) {
    constexpr std::size_t most_files = 200;

    std::error_code ignored;
    TaskFiles files{{task_file_name, read_toml_text(folder / task_file_name)}};
    for (const fs::path& part : {fs::path(), fs::path("references"), fs::path("data")}) {
        for (const fs::path& path : fs::is_directory(folder / part, ignored)
                                        ? list_folder(folder / part)
                                        : std::vector<fs::path>()) {
            const fs::path name = path.filename();
            if (fs::is_regular_file(path, ignored) && !files.contains(part / name) &&
                (part == "data" ? !name.string().starts_with('.') : is_used_file(name))) {
                files[part / name] = part == "data" ? read_data_file(path)
                                     : name == "statement.md"
                                         ? read_text_file(path, most_task_file_bytes)
                                         : read_source_file(path, most_task_file_bytes);
            }
            if (files.size() > most_files) {
                throw InputError(
                    fmt::format("{} has over {} files of a task", folder.string(), most_files));
            }
        }
    }
    return files;
}

TaskFiles with_binaries_encoded(const TaskFiles& files) {
    TaskFiles texts;
    for (const auto& [name, content] : files) {
        const bool is_text = is_utf8(content) && content.find('\0') == std::string::npos;
        texts[is_text ? name : std::string(base64_folder) + name] =
            is_text ? content : to_base64(content);
    }
    return texts;
}

TaskFiles with_binaries_decoded(const TaskFiles& files) {
    TaskFiles decoded;
    for (const auto& [name, text] : files) {
        const bool is_text = !name.starts_with(base64_folder);
        decoded[is_text ? name : name.substr(base64_folder.size())] =
            is_text ? text : from_base64(text);
    }
    return decoded;
}

} // namespace espgrade
