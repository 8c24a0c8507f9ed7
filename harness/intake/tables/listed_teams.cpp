#include "harness/intake/tables/listed_teams.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

using TeamMembers = std::vector<const Person*>;

void warn_of_moves(const StudentTable& table, const Roster& before, const Roster& after,
                   const Notify& warn) {
    const auto place = [](const std::string& team) {
        return team.empty() ? "alone" : "in team " + team;
    };
    for (const auto& [student, person] : before.people()) {
        const std::string team = after.person(student).team_name();
        if (person.team && team_key(*person.team) != team_key(team) &&
            after.after_merges(student) == student) {
            warn(fmt::format("warning: {}: {} now works {}, not {}. What was handed in so far "
                             "counts as before; if "
                             "the earlier list was wrong, withdraw its import",
                             table.file, student, place(team), place(*person.team)));
        }
    }
}

/// A real team may be called "0" or "Null", and its members must not lose their points unnoticed.
void warn_of_placeholders(const StudentTable& table, const Notify& warn) {
    std::map<std::string, std::size_t> students;
    for (const CsvRow& row : table.rows) {
        if (const std::string cell = table.cell(row, Column::team);
            !folded(cell).empty() && is_team_placeholder(cell)) {
            ++students[cell];
        }
    }
    for (const auto& [cell, count] : students) {
        if (count > 1 && table.dialect != Dialect::moodle) {
            warn(fmt::format("warning: {}: '{}' is taken for no team, so its {} students work "
                             "alone. If it is a team, give it another name",
                             table.file, cell, count));
        }
    }
}

/// A placeholder that espgrade does not know gathers more students than any real team.
std::size_t least_odd_size(const std::map<std::string, TeamMembers>& teams) {
    constexpr std::size_t always_odd = 6;
    std::vector<std::size_t> sizes =
        mapped<std::size_t>(teams, [](const auto& team) { return team.second.size(); });
    std::ranges::sort(sizes);
    const std::size_t usual = sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
    return std::min(always_odd, std::max(2 * usual, usual + 2));
}

void weigh_team(const StudentTable& table, const TeamMembers& members, bool is_large,
                const Notify& warn) {
    constexpr std::size_t most_members = 12;
    const std::string team = fmt::format("{}: team '{}' has {} members", table.file,
                                         members.front()->team_name(), members.size());
    if (members.size() > most_members) {
        throw InputError(fmt::format(
            "{}, over the limit of {}, so nothing was used. If it is a seminar group, call the "
            "column seminar; if they work alone, leave their cells empty",
            team, most_members));
    }
    const bool shares_a_seminar = std::ranges::all_of(
        members, [&](const Person* member) { return member->seminar == members.front()->seminar; });
    if (is_large || !shares_a_seminar) {
        warn(fmt::format(
            "warning: {}{}, and a hand-in of one counts for all. If they work alone, leave their "
            "cells empty",
            team, shares_a_seminar ? ", far more than is usual" : " from several seminar groups"));
    }
}

} // namespace

void weigh_teams(const StudentTable& table, const std::vector<Person>& people, const Roster& roster,
                 const Notify& warn) {
    Roster after = roster;
    after.add(people);
    warn_of_moves(table, roster, after, warn);
    warn_of_placeholders(table, warn);
    std::map<std::string, TeamMembers> teams;
    for (const auto& [student, person] : after.people()) {
        if (!person.team_name().empty() && after.after_merges(student) == student) {
            teams[team_key(person.team_name())].push_back(&person);
        }
    }
    std::set<std::string> listed;
    for (const Person& person : people) {
        listed.insert(team_key(person.team_name()));
    }
    const std::size_t odd_size = least_odd_size(teams);
    std::map<std::string, std::string> spellings;
    for (const auto& [key, members] : teams) {
        if (!listed.contains(key)) {
            continue;
        }
        const std::string name = members.front()->team_name();
        if (const auto [alike, is_new] = spellings.emplace(folded(name), name); !is_new) {
            warn(fmt::format("warning: {}: '{}' and '{}' are taken for two teams", table.file,
                             alike->second, name));
        }
        weigh_team(table, members, members.size() >= odd_size, warn);
    }
}

} // namespace espgrade
