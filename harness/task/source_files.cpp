#include "harness/task/source_files.hpp"

#include "harness/support/tokens.hpp"

#include <ranges>
#include <set>
#include <span>

namespace espgrade {

bool defines_function(std::string_view source, std::string_view name) {
    bool is_in_head = false;
    for (const Token& token : tokenize(source, Directives::split)) {
        if (is_in_head && token.text == "{") {
            return true;
        }
        is_in_head = token.text == name || (is_in_head && token.text != ";");
    }
    return false;
}

bool uses_macros(const Task& task, const Sources& sources) {
    const auto has_macro = [&](std::string_view text) {
        return std::ranges::any_of(tokenize(text, Directives::split), [&](const Token& token) {
            return std::ranges::count(task.parameters, token.text, &TaskParameter::macro) > 0;
        });
    };
    return std::ranges::count(task.parameters, "", &TaskParameter::macro) <
               std::ssize(task.parameters) &&
           (has_macro(task.file(task.header)) ||
            std::ranges::any_of(sources, has_macro, &SourceFile::text));
}

bool may_be_further_source(const fs::path& file, const Task& task, Track track) {
    const std::optional<Track> language = track_of(file);
    // The name goes into an #include line.
    return task.takes_several_sources &&
           (language == Track::cpu || language == info_of(track).host_track) &&
           file.string().find_first_of("\"\r\n") == std::string::npos;
}

Words further_sources(const Sources& sources, const Task& task, Track track) {
    Words names;
    for (const SourceFile& file : sources | std::views::drop(info_of(track).files.size())) {
        if (may_be_further_source(file.name, task, track)) {
            names.push_back(file.name);
        }
    }
    for (const SourceFile& file : std::span(sources).first(names.empty() ? 0 : sources.size())) {
        for (const Include& include : includes_in(file.text)) {
            std::erase(names, (fs::path(&file == &sources.front() ? "" : file.name).parent_path() /
                               include.name)
                                  .lexically_normal()
                                  .string());
            std::erase(names, fs::path(include.name).lexically_normal().string());
        }
    }
    return names;
}

} // namespace espgrade
