#include "harness/intake/layouts.hpp"

#include "harness/intake/file_tree.hpp"
#include "harness/support/text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

using Groups = std::optional<std::vector<std::string>>;

Groups groups_of(const std::string& text, const std::regex& pattern) {
    std::smatch match;
    return std::regex_search(text, match, pattern) ? Groups({match.begin(), match.end()})
                                                   : std::nullopt;
}

/// Name, participant, and the file's own name in the flat form.
Groups moodle_parts(const std::string& name) {
    static const std::regex pattern(R"(^(.+)_(\d+)_assignsubmission_[a-z]+_?(.*)$)");
    return groups_of(name, pattern);
}

/// Name, LATE, user, and the file's own name.
Groups canvas_parts(const std::string& name) {
    static const std::regex pattern(R"(^([^_]+)(_LATE|_late)?_(\d+)_\d+_(.+)$)");
    // Canvas's numbers have no leading zeros, and are no year and month, or date and time.
    static const std::regex date(
        R"(^[^_]+_(0\d*_\d+|\d+_0\d*|20\d\d_(\d|1[0-2])|\d\d?_\d\d?_20\d\d)"
        R"(|20\d\d(0\d|1[0-2])[0-3]\d_\d{1,6})_)");
    return std::regex_search(name, date) ? std::nullopt : groups_of(name, pattern);
}

/// One who is not on the roster keeps the name that their files bear.
Attribution among(const std::set<std::string>& candidates, const std::string& name,
                  fs::path inner) {
    if (candidates.size() > 1) {
        return {.problem =
                    fmt::format("it is unclear who is meant: {}", fmt::join(candidates, ", ")),
                .inner = std::move(inner),
                .namesakes = candidates,
                .shared_name = name};
    }
    return {candidates.empty() ? name : *candidates.begin(), "", std::move(inner)};
}

/// By the whole name, or by an id within it, as Masaryk University's IS adds it.
std::set<std::string> students_named_in(const std::string& name, const Roster& roster) {
    constexpr std::size_t shortest_id = 4;
    std::set<std::string> found = roster.matches(name);
    if (!found.empty()) {
        return found;
    }
    std::string words = name;
    std::ranges::replace_if(words, [](char c) { return contains("_-.,()[]+", {&c, 1}); }, ' ');
    for (const std::string_view word : split(words, ' ')) {
        if (word.size() >= shortest_id) {
            found.merge(roster.matches(Person{.id = std::string(word)}));
        }
    }
    return found;
}

Attribution attribute_moodle(const std::vector<std::string>& parts, const fs::path& rest,
                             const Roster& roster) {
    std::set<std::string> candidates =
        roster.matches(Person{.name = parts[1], .moodle_id = parts[2]});
    if (candidates.empty()) {
        candidates = students_named_in(parts[1], roster);
    }
    Attribution attribution =
        among(candidates, parts[1], parts[3].empty() ? rest : fs::path(parts[3]));
    attribution.participant = parts[2];
    if (candidates.size() > 1) {
        attribution.problem += "; give that round's worksheet with --times";
    }
    return attribution;
}

bool is_solution_like(const fs::path& path, Track track) {
    return track_of(path) == track || is_archive(path);
}

Attribution attribute_canvas(const std::vector<std::string>& parts, const Matching& matching) {
    const std::string name = parts[1] + '_' + parts[3];
    std::set<std::string> candidates = matching.roster.matches(name);
    if (candidates.empty()) {
        candidates = students_named_in(name, matching.roster);
    }
    // A header that is handed in again becomes util-1.h, while the source still includes util.h.
    static const std::regex repeat(R"(-\d+(\.\w+)$)");
    Attribution attribution = among(candidates, name,
                                    is_solution_like(parts[4], matching.track)
                                        ? parts[4]
                                        : std::regex_replace(parts[4], repeat, "$1"));
    if (candidates.size() > 1) {
        attribution.problem += "; read Canvas's gradebook with `espgrade roster`";
    }
    attribution.punctuality = parts[2].empty() ? Punctuality::on_time : Punctuality::late;
    return attribution;
}

Attribution attribute_loose_file(const fs::path& path, const Matching& matching) {
    const std::set<std::string> candidates = students_named_in(stem_of(path), matching.roster);
    const std::string name = path;
    if (is_solution_like(path, matching.track) &&
        ascii_lower(name) != solution_name(matching.track)) {
        return among(candidates, stem_of(path), path);
    }
    if (!candidates.empty()) {
        return among(candidates, "", name.substr(name.find_last_of("_-") + 1));
    }
    return {"", fmt::format("neither a student's folder nor <student>{}",
                            fs::path(solution_name(matching.track)).extension().string())};
}

} // namespace

bool is_course_system_name(const std::string& name) {
    return moodle_parts(name) || canvas_parts(name);
}

Attribution owner_of_file(const fs::path& path, const Matching& matching) {
    if (matching.pattern) {
        const Groups groups = groups_of(path, *matching.pattern);
        return groups && !groups->at(1).empty()
                   ? among(matching.roster.matches(groups->at(1)), groups->at(1), path)
                   : Attribution{"", "it does not match --pattern"};
    }
    const std::string top = *path.begin();
    const fs::path rest = path.lexically_relative(top);
    if (const Groups parts = moodle_parts(top)) {
        return attribute_moodle(*parts, rest, matching.roster);
    }
    if (path.has_parent_path()) {
        return among(students_named_in(top, matching.roster), top, rest);
    }
    if (const Groups parts = canvas_parts(top)) {
        return attribute_canvas(*parts, matching);
    }
    return attribute_loose_file(path, matching);
}

} // namespace espgrade
