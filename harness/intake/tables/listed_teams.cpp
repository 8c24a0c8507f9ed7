#include "harness/intake/tables/listed_teams.hpp"

#include "harness/support/errors.hpp"

#include <fmt/core.h>

namespace espgrade {

void warn_of_new_team(const Person& person, const Roster& roster, const Notify& warn) {
    const std::optional<std::string> before = roster.person(person.student).team;
    if (before && person.team && team_key(*before) != team_key(*person.team)) {
        const auto place = [](const std::string& team) {
            return team.empty() ? "alone" : "in team " + team;
        };
        warn(fmt::format("{} now works {}, not {}. What was handed in so far counts as before; if "
                         "the earlier list was wrong, withdraw its import",
                         person.student, place(*person.team), place(*before)));
    }
}

void weigh_teams(const StudentTable& table, const std::vector<Person>& people, const Notify& warn) {
    constexpr std::size_t usual_members = 5;
    constexpr std::size_t most_members = 12;
    std::map<std::string, std::vector<const Person*>> teams;
    for (const Person& person : people) {
        teams[team_key(person.team_name())].push_back(&person);
    }
    teams.erase("");
    std::map<std::string, std::string> spellings;
    for (const auto& [key, members] : teams) {
        const std::string name = members.front()->team_name();
        if (const auto [alike, is_new] = spellings.emplace(folded(name), name); !is_new) {
            warn(fmt::format("warning: {}: '{}' and '{}' are taken for two teams", table.file,
                             alike->second, name));
        }
        const std::string team =
            fmt::format("{}: team '{}' has {} members", table.file, name, members.size());
        if (members.size() > most_members) {
            throw InputError(fmt::format(
                "{}, over the limit of {}, so nothing was used. If it is a seminar group, call the "
                "column seminar; if they work alone, leave their cells empty",
                team, most_members));
        }
        const bool shares_a_seminar =
            std::ranges::all_of(members, [&, first = members.front()](const Person* member) {
                return member->seminar == first->seminar;
            });
        if (members.size() > usual_members || !shares_a_seminar) {
            warn(fmt::format("warning: {}{}, and a hand-in of one counts for all", team,
                             shares_a_seminar ? "" : " from several seminar groups"));
        }
    }
}

} // namespace espgrade
