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

} // namespace

std::map<std::string, Alias> assign_aliases(Store& store, const Roster& roster,
                                            const Standings& standings,
                                            const std::function<std::uint64_t()>& draw) {
    // Another program may draw at the same time, so only what is stored counts.
    for (;;) {
        std::map<std::string, Alias> aliases;
        std::set<std::string> taken;
        for (const auto& [student, alias] : store.aliases()) {
            aliases.emplace(roster.resolve(student), alias);
            aliases.emplace(student, alias);
            taken.insert(alias.pseudonym);
        }
        std::map<std::string, Alias> fresh;
        for (const Standing& row : standings.rows) {
            if (!aliases.contains(row.student())) {
                fresh[row.student()] = {*taken.insert(unused_pseudonym(taken, draw)).first,
                                        fmt::format("{:016x}{:016x}", draw(), draw())};
            }
        }
        if (fresh.empty()) {
            return aliases;
        }
        store.add_aliases(fresh);
    }
}

std::string private_path(const Alias& alias) { return "private/" + alias.page + ".html"; }

std::string public_name_remark(const Standing& row, const Site& site) {
    return fmt::format("This page is for you alone. {}",
                       site.shows(row) ? fmt::format("In the public ranking you are {}.",
                                                     site.public_name(row.person))
                                       : "You do not appear in the public ranking.");
}

std::string addresses_csv(const Site& site) {
    const std::string& url = site.options.url;
    const auto entry = [&](const Person& person, const Alias& alias) {
        return Json{{"student", person.student},
                    {"name", person.name},
                    {"email", person.email},
                    {"pseudonym", alias.pseudonym},
                    {"address",
                     url + (url.empty() || url.ends_with('/') ? "" : "/") + private_path(alias)}};
    };
    Json rows = Json::array();
    for (const Standing& row : site.rankings.front().rows) {
        rows.push_back(entry(row.person, site.aliases.at(row.student())));
    }
    return for_spreadsheets(objects_as_csv(entry({}, {}), rows));
}

} // namespace espgrade
