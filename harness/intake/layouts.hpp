// Finds a file's student from its name in the download.
#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/records/roster.hpp"

#include <regex>

namespace espgrade {

/// What Canvas says of a file's time.
enum class Punctuality : std::uint8_t { unstated, on_time, late };

struct Attribution {
    std::string student; ///< Empty if the file is nobody's.
    std::string problem; ///< Why it is nobody's.
    fs::path inner{};    ///< Its path among the student's own files.
    Punctuality punctuality = Punctuality::unstated;
    std::string participant{}; ///< Moodle's number, which tells namesakes apart.
    /// The students whom an ambiguous name fits, and that name.
    std::set<std::string> namesakes{};
    std::string shared_name{};
    /// The name by which the roster gave `student`. Empty if the path has their id.
    std::string known_as{};
};

struct Matching {
    Track track = default_track;
    Roster roster;
    /// Its first group is the student. It replaces the known layouts.
    std::optional<std::regex> pattern{};
    SharedTask task = built_in_task(default_task_name);
    bool is_anonymous = false; ///< Moodle's worksheet names nobody.
    std::string encoding{};    ///< Of the names that are not UTF-8.
    Words further_files{};     ///< See Assignment.
    Languages languages{Language::cpp};

    [[nodiscard]] SolutionForm form() const { return {track, languages}; }
};

Attribution owner_of_file(const fs::path& path, const Matching& matching);

/// Whether Moodle or Canvas made this name.
bool is_course_system_name(const std::string& name);

} // namespace espgrade
