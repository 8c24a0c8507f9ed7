// Who was in which team, at each submission.
//
// Teams belong to ids, and not to merged students. So a merge leaves all earlier work with the
// teams that it counted for, and a withdrawn merge leaves nothing behind.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace espgrade {

/// When a list was read, or a merge was decided.
struct ListReading {
    std::int64_t last_submission = 0;
    std::int64_t time = 0;
    /// The number of the list's own import, or of the last one before the merge.
    std::int64_t import = INT64_MAX;
    std::int64_t assignment = 0; ///< The one that a list's teams are for; 0 for the whole course.

    bool operator==(const ListReading&) const = default;
};

/// A list's teams, by id. An empty name says that the student works alone.
using ListedTeams = std::map<std::string, std::string>;

/// Lists and merges have to be added in the order in which they came.
class TeamHistory {
public:
    static constexpr std::int64_t latest = INT64_MAX;

    /// An id's first team also holds for earlier submissions, and a change only for later ones.
    void add_list(const ListedTeams& teams, ListReading reading);
    /// From then on, both ids are in the team of `kept`, or else in that of `gone`. An id that is
    /// not `enrolled` was only ever another name for the student, so its earlier work follows too.
    void merge(const std::string& gone, const std::string& kept, ListReading reading,
               const std::set<std::string>& enrolled);

    /// Empty if no list has said.
    [[nodiscard]] std::optional<std::string> current_team(const std::string& id) const;
    [[nodiscard]] std::string team_at(const std::string& id, std::int64_t submission) const;
    [[nodiscard]] std::set<std::string> ids_in(std::string_view team,
                                               std::int64_t submission) const;
    /// The teams, past ones too, whose names differ from `name` only in punctuation and accents.
    [[nodiscard]] std::set<std::string> teams_like(std::string_view name) const;
    /// Whether the id, or any that was or is in its team, has changed teams since that time.
    [[nodiscard]] bool has_changed(const std::string& id, std::int64_t since) const;
    /// The last submission for which all teams are still as they are at this one.
    [[nodiscard]] std::int64_t unchanged_until(std::int64_t submission) const;
    /// The id itself, and all that it has been merged with.
    [[nodiscard]] std::set<std::string> ids_of_person(const std::string& id) const;

    bool operator==(const TeamHistory&) const = default;

private:
    void move(const std::string& id, const std::string& team, ListReading reading);

    /// By id: each change, with the team from then on.
    std::map<std::string, std::vector<std::pair<ListReading, std::string>>> changes_;
    std::map<std::string, std::string> last_listed_; ///< By id: the key of its own row's team.
    std::map<std::string, std::set<std::string>> ever_in_team_;       ///< By the team's key.
    std::map<std::string, std::map<std::string, std::string>> names_; ///< Folded, then by key.
    std::map<std::string, std::set<std::string>> same_person_;
};

constexpr std::string_view team_key_start = "/team ";
/// Equal for two spellings of a team's name, and no student's id.
std::string team_key(std::string_view team);

/// Whether a team's cell only says that there is no team, as "0", a dash and "TBD" do.
bool is_team_placeholder(std::string_view cell);

} // namespace espgrade
