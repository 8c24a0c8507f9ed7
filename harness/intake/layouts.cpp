#include "harness/intake/layouts.hpp"

#include "harness/intake/file_tree.hpp"
#include "harness/intake/tables/moodle_worksheet.hpp"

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

struct CanvasName {
    std::string name; ///< The student's, or "anon".
    std::string user; ///< Canvas's id, or under anonymous grading a code.
    std::string file;
    bool is_late = false;
};

/// A student's name can have underscores and numbers of its own, so there may be several.
std::vector<CanvasName> canvas_readings(const std::string& name) {
    static const std::regex anonymous(R"(^(LATE_)?anon_([A-Za-z0-9]+)_\d+_(.+)$)");
    if (const Groups parts = groups_of(name, anonymous)) {
        return {{"anon", parts->at(2), parts->at(3), !parts->at(1).empty()}};
    }
    static const std::regex numbers(R"(^(_LATE|_late)?_(\d+)_\d+_(.+)$)");
    // Canvas's numbers have no leading zeros, and are no year and month, or date and time.
    static const std::regex date(R"(^_(0\d*_\d+|\d+_0\d*|20\d\d_(\d|1[0-2])|\d\d?_\d\d?_20\d\d)"
                                 R"(|20\d\d(0\d|1[0-2])[0-3]\d_\d{1,6})_)");
    std::vector<CanvasName> readings;
    for (std::size_t end = name.find('_', 1); end != std::string::npos;
         end = name.find('_', end + 1)) {
        const std::string student = name.substr(0, end);
        // Canvas writes names in lower case.
        const bool may_be_a_name =
            !contains(student, "_") || (student == ascii_lower(student) &&
                                        std::isdigit(static_cast<unsigned char>(student[0])) == 0);
        if (!may_be_a_name || std::regex_search(name.substr(end), date)) {
            break;
        }
        if (const Groups parts = groups_of(name.substr(end), numbers)) {
            readings.push_back({student, parts->at(2), parts->at(3), !parts->at(1).empty()});
        }
    }
    return readings;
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
    return {.student = candidates.empty() ? name : *candidates.begin(),
            .inner = std::move(inner),
            .known_as = name};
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

/// A team's files are stored under one member, and count for all.
std::set<std::string> student_or_team_named(const std::string& name, const Roster& roster) {
    std::set<std::string> found = roster.matches(name);
    if (const std::set<std::string> members = roster.members_for_folder(name);
        found.empty() && !members.empty()) {
        return {*members.begin()};
    }
    return found.empty() ? students_named_in(name, roster) : found;
}

Attribution attribute_moodle(std::vector<std::string> parts, const fs::path& rest,
                             const Matching& matching) {
    const Roster& roster = matching.roster;
    const bool is_team = !roster.members_for_folder(parts[1]).empty();
    const bool is_anonymous = !is_team && (matching.is_anonymous || is_participant_word(parts[1]));
    parts[1] = is_anonymous ? anonymous_name(parts[2]) : parts[1];
    std::set<std::string> candidates =
        roster.matches(Person{.name = parts[1], .moodle_id = parts[2]});
    if (candidates.empty() && !is_anonymous) {
        candidates = student_or_team_named(parts[1], roster);
    }
    // Some installations put the group or the login before the name.
    for (const std::string& student :
         candidates.empty() ? roster.matches(anonymous_name(parts[2])) : std::set<std::string>()) {
        if (const std::string name = folded(roster.person(student).name);
            !name.empty() && contains(folded(parts[1]), name)) {
            candidates.insert(student);
        }
    }
    Attribution attribution =
        among(candidates, parts[1], parts[3].empty() ? rest : fs::path(parts[3]));
    attribution.participant = parts[2];
    if (candidates.size() > 1) {
        attribution.problem += "; give that round's worksheet with --times";
    }
    return attribution;
}

bool is_solution_like(const fs::path& path, const Matching& matching) {
    return matching.form().takes_as_part(path) || is_archive(path);
}

/// Empty if the name is not Canvas's.
std::optional<CanvasName> canvas_name_of(const std::string& file, const Roster& roster) {
    const std::vector<CanvasName> readings = canvas_readings(file);
    for (const CanvasName& reading : readings) {
        if (!roster.matches(Person{.canvas_id = reading.user}).empty()) {
            return reading;
        }
    }
    // In hw_one_1001_2_kernel.cu, a university's id speaks for the instructor's own naming.
    if (readings.empty() || (contains(readings.front().name, "_") && !readings.front().is_late &&
                             !students_named_in(stem_of(file), roster).empty())) {
        return std::nullopt;
    }
    return readings.front();
}

Attribution attribute_canvas(const CanvasName& parts, const Matching& matching) {
    const std::string name = parts.name + '_' + parts.user;
    const std::set<std::string> candidates = students_named_in(name, matching.roster);
    // A header that is handed in again becomes util-1.h, while the source still includes util.h.
    static const std::regex repeat(R"(-\d+(\.\w+)$)");
    Attribution attribution = among(candidates, name,
                                    is_solution_like(parts.file, matching)
                                        ? parts.file
                                        : std::regex_replace(parts.file, repeat, "$1"));
    if (candidates.size() > 1) {
        attribution.problem += "; read Canvas's gradebook with `espgrade roster`";
    }
    attribution.punctuality = parts.is_late ? Punctuality::late : Punctuality::on_time;
    return attribution;
}

Attribution attribute_loose_file(const fs::path& path, const Matching& matching) {
    // OpenCL's two files have to come to the same student.
    static const std::regex part("[-_. ](host|kernel)$", std::regex::icase);
    const TrackInfo& track = info_of(matching.track);
    const std::string stem =
        track.has_host_file() ? std::regex_replace(stem_of(path), part, "") : stem_of(path);
    const std::set<std::string> candidates = student_or_team_named(stem, matching.roster);
    const std::string name = ascii_lower(path.string());
    if (is_solution_like(path, matching) &&
        std::ranges::count(track.files + matching.form().names(), name) == 0) {
        return among(candidates, stem, path);
    }
    if (!candidates.empty()) {
        return among(candidates, "", path);
    }
    return {"", fmt::format("neither a student's folder nor <student>{}",
                            matching.form().suffixes_text())};
}

Attribution attribute_by_layout(const fs::path& path, const Matching& matching) {
    if (matching.pattern) {
        const Groups groups = groups_of(path, *matching.pattern);
        return groups && !groups->at(1).empty()
                   ? among(matching.roster.matches(groups->at(1)), groups->at(1), path)
                   : Attribution{"", "it does not match --pattern"};
    }
    const std::string top = *path.begin();
    const fs::path rest = path.lexically_relative(top);
    if (const Groups parts = moodle_parts(top)) {
        return attribute_moodle(*parts, rest, matching);
    }
    if (contains(top, "_assignsubmission_") && students_named_in(top, matching.roster).empty()) {
        return {"", "it is from Moodle's default group, which everyone without a group shares; "
                    "grade it with --student"};
    }
    if (path.has_parent_path()) {
        return among(student_or_team_named(top, matching.roster), top, rest);
    }
    if (const std::optional<CanvasName> parts = canvas_name_of(top, matching.roster)) {
        return attribute_canvas(*parts, matching);
    }
    return attribute_loose_file(path, matching);
}

} // namespace

bool is_course_system_name(const std::string& name) {
    return moodle_parts(name) || !canvas_readings(name).empty();
}

Attribution owner_of_file(const fs::path& path, const Matching& matching) {
    Attribution owner = attribute_by_layout(path, matching);
    owner.known_as = matching.roster.known_as(owner.student, owner.known_as);
    return owner;
}

} // namespace espgrade
