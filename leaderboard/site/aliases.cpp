#include "leaderboard/site/site.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr std::array qualities{
    "Agile",  "Amber",  "Azure",   "Bold",    "Brave",  "Bright", "Brisk",    "Calm",
    "Clever", "Cobalt", "Cosmic",  "Curious", "Daring", "Eager",  "Electric", "Fleet",
    "Gentle", "Golden", "Happy",   "Indigo",  "Jolly",  "Keen",   "Kind",     "Lively",
    "Lucky",  "Lunar",  "Mellow",  "Merry",   "Mighty", "Nimble", "Noble",    "Plucky",
    "Polar",  "Quiet",  "Radiant", "Silver",  "Solar",  "Steady", "Sunny",    "Witty"};
constexpr std::array animals{
    "Alpaca",  "Badger",  "Bison",  "Capybara", "Cheetah", "Condor",   "Crane",   "Dolphin",
    "Falcon",  "Fennec",  "Finch",  "Gazelle",  "Gecko",   "Hedgehog", "Heron",   "Ibex",
    "Jaguar",  "Kestrel", "Kiwi",   "Koala",    "Lemur",   "Lynx",     "Manatee", "Marmot",
    "Meerkat", "Narwhal", "Ocelot", "Orca",     "Otter",   "Owl",      "Panda",   "Pelican",
    "Penguin", "Puffin",  "Quokka", "Raven",    "Seal",    "Tapir",    "Toucan",  "Wombat"};

std::string unused_pseudonym(const std::set<std::string>& taken,
                             const std::function<std::uint64_t()>& draw) {
    constexpr int tries_without_number = 8;
    for (int tries = 0;; ++tries) {
        std::string name = fmt::format("{} {}", qualities[draw() % qualities.size()],
                                       animals[draw() % animals.size()]);
        name += tries < tries_without_number ? "" : fmt::format(" {}", 2 + draw() % tries);
        if (!taken.contains(name)) {
            return name;
        }
    }
}

/// "Group 1" may be other people in each assignment that has its own teams.
std::string team_owner(const Score& score, const Standings& standings) {
    return standings.teams_of == whole_course
               ? score.entrant
               : fmt::format("{}\n{}", score.entrant, standings.teams_of);
}

/// Each student, and each team whose work counts for one.
std::set<std::string> alias_owners(std::span<const Standings* const> assignments) {
    std::set<std::string> owners;
    for (const Standings* standings : assignments) {
        for (const Standing& row : standings->rows) {
            owners.insert(row.student());
            for (const Score& score : row.scores) {
                if (!score.team.empty()) {
                    owners.insert(team_owner(score, *standings));
                }
            }
        }
    }
    return owners;
}

} // namespace

std::map<std::string, Alias> stored_aliases(Store& store, const Roster& roster) {
    std::map<std::string, Alias> aliases;
    auto stored = store.aliases();
    std::erase_if(stored,
                  [&](const auto& entry) { return !entry.second.belongs_to(entry.first, roster); });
    // After a merge, the id that stays keeps its own page.
    std::ranges::stable_partition(
        stored, [&](const auto& entry) { return roster.after_merges(entry.first) == entry.first; });
    for (const auto& [student, alias] : stored) {
        const bool is_team = student.starts_with(team_key_start);
        aliases.emplace(is_team ? student : roster.resolve(student), alias);
        aliases.emplace(student, alias);
    }
    return aliases;
}

std::map<std::string, Alias> assign_aliases(Store& store, const Roster& roster,
                                            std::span<const Standings* const> assignments,
                                            const std::function<std::uint64_t()>& draw) {
    const std::set<std::string> owners = alias_owners(assignments);
    // Another program may draw at the same time, so only what is stored counts.
    for (;;) {
        std::map<std::string, Alias> aliases = stored_aliases(store, roster);
        std::set<std::string> taken;
        for (const auto& [student, alias] : store.aliases()) {
            taken.insert(alias.pseudonym);
        }
        std::map<std::string, Alias> fresh;
        for (const std::string& owner : owners) {
            if (!aliases.contains(owner)) {
                fresh[owner] = {*taken.insert(unused_pseudonym(taken, draw)).first,
                                fmt::format("{:016x}{:016x}", draw(), draw())};
            }
        }
        for (const Standing& row : assignments.front()->rows) {
            // `publish` lists the address for this name and e-mail address.
            const std::string holder = roster.holder_text(row.student());
            Alias own = (aliases.contains(row.student()) ? aliases : fresh).at(row.student());
            if (!holder.empty() && own.holders.insert(holder).second) {
                fresh[row.student()] = std::move(own);
            }
        }
        if (fresh.empty()) {
            return aliases;
        }
        store.add_aliases(fresh);
    }
}

bool Site::leaves_out(const Standing& row) const {
    const std::optional<Score>& entry = row.entry;
    const SubmissionHistory* work = entry ? history.submission(entry->submission) : nullptr;
    return std::ranges::any_of(options.left_out, [&](const std::string& student) {
        return student == row.student() ||
               (work != nullptr && (work->student == student || work->teammates.contains(student)));
    });
}

std::string Site::public_name(const Standing& row) const {
    // A team's name may well be made of its members' names.
    if (const std::optional<Score>& entry = row.entry; entry && !entry->team.empty()) {
        return options.naming == Naming::real ? entry->team
                                              : aliases.at(team_owner(*entry, standings)).pseudonym;
    }
    if (options.naming == Naming::real) {
        return row.person.name_or_id();
    }
    return options.naming == Naming::nickname && !row.person.nickname.empty()
               ? row.person.nickname
               : aliases.at(row.student()).pseudonym;
}

std::string private_path(const Alias& alias) { return "private/" + alias.page + ".html"; }

std::string private_address(const Alias& alias, const SiteOptions& options) {
    const std::string& url = options.url;
    return url + (url.empty() || url.ends_with('/') ? "" : "/") + private_path(alias);
}

std::string public_name_remark(const Standing& row, const Site& site) {
    return site.shows(row) ? fmt::format("In the public ranking you are {}.", site.public_name(row))
                           : "You do not appear in the public ranking.";
}

std::string addresses_csv(const Site& site) {
    const auto entry = [&](const Person& person, const Alias& alias) {
        return Json{{"student", person.student},
                    {"name", person.name},
                    {"email", person.email},
                    {"pseudonym", alias.pseudonym},
                    {"address", private_address(alias, site.options)}};
    };
    Json rows = Json::array();
    for (const Standing& row : site.standings.rows) {
        rows.push_back(entry(row.person, site.aliases.at(row.student())));
    }
    return for_spreadsheets(objects_as_csv(entry({}, {}), rows));
}

} // namespace espgrade
