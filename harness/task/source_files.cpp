#include "harness/task/source_files.hpp"

#include "harness/support/python_tokens.hpp"

#include <ranges>
#include <set>

namespace espgrade {

bool defines_function(std::string_view source, std::string_view name) {
    const std::vector<Token> tokens = tokenize(source, Directives::split);
    bool is_in_head = false;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        // A type comes before a definition's name, and an operator or a bracket before a call's.
        const Token& before = tokens[i - 1];
        const bool starts_head = tokens[i].text == name && tokens[i + 1].text == "(" &&
                                 (before.kind == TokenKind::name || contains("*&>:", before.text));
        is_in_head = starts_head || (is_in_head && tokens[i].text != ";");
        if (is_in_head && tokens[i + 1].text == "{") {
            return true;
        }
    }
    return false;
}

bool defines_solution(const SourceFile& file, const Task& task) {
    return language_of(file.name) == Language::python
               ? defines_python_name(file.text, task.function.name)
               : defines_function(file.text, task.function.name);
}

bool is_test_program(std::string_view source, const Task& task) {
    // A helper may keep a test for itself under #ifdef.
    std::string unconditional;
    int depth = 0;
    for (const Token& token : tokenize(source, Directives::whole)) {
        if (token.kind != TokenKind::directive) {
            unconditional.append(depth == 0 ? token.text : "").append(" ");
        } else if (const std::string word = first_group(token.text, R"(^#\s*(if|endif))");
                   !word.empty()) {
            depth += word == "if" ? 1 : -1;
        }
    }
    return defines_function(unconditional, "main") &&
           contains(unconditional, ' ' + task.function.name + " (");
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
    if (!task.takes_several_sources) {
        return {};
    }
    std::set<fs::path> included;
    for (const SourceFile& file : sources) {
        const fs::path folder = &file == &sources.front() ? "" : fs::path(file.name).parent_path();
        for (const Include& include : includes_in(file.text)) {
            included.insert({(folder / include.name).lexically_normal(),
                             fs::path(include.name).lexically_normal()});
        }
    }
    Words names;
    for (const SourceFile& file : sources | std::views::drop(info_of(track).files.size())) {
        // A file that a course system has renamed is also there under the name that is included.
        const auto is_included_copy = [&](const SourceFile& other) {
            return other.text == file.text && included.contains(other.name);
        };
        if (may_be_further_source(file.name, task, track) &&
            std::ranges::none_of(sources, is_included_copy)) {
            names.push_back(file.name);
        }
    }
    return names;
}

} // namespace espgrade
