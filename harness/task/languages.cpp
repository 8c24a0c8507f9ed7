#include "harness/task/languages.hpp"

namespace espgrade {

Language language_of(const fs::path& file) {
    return ascii_lower(file.extension().string()) == ".py" ? Language::python : Language::cpp;
}

Language language_of(const Sources& sources) {
    return sources.empty() ? Language::cpp : language_of(sources.front().name);
}

std::string solution_name(Track track, Language language) {
    return language == Language::python ? python_solution_name : solution_name(track);
}

std::string setting_for(Track track, Language language) {
    return language == Language::python ? "python" : std::string(name_of(track));
}

bool SolutionForm::takes(Language language) const {
    return std::ranges::count(languages, language) > 0;
}

bool SolutionForm::takes(const fs::path& file) const {
    const Language language = language_of(file);
    return takes(language) && (language == Language::python || track_of(file) == track);
}

bool SolutionForm::takes_as_part(const fs::path& file) const {
    return takes(file) || (takes(Language::cpp) && track_of(file) == info_of(track).host_track);
}

Words SolutionForm::names() const {
    return mapped(languages, [&](Language language) { return solution_name(track, language); });
}

std::string SolutionForm::files_text() const {
    return info_of(track).has_host_file() ? join(info_of(track).files, " and ") : names_text();
}

std::string SolutionForm::suffixes_text() const {
    return join(mapped(names(), [](const fs::path& name) { return name.extension(); }), " or ");
}

std::string SolutionForm::hint_for(const fs::path& file) const {
    const SolutionForm both{Track::cuda, {Language::cpp, Language::python}};
    return track == Track::cuda && !takes(file) && both.takes(file)
               ? R"(. An assignment with languages = ["cuda", "python"] takes both)"
               : "";
}

} // namespace espgrade
