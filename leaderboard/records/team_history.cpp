#include "leaderboard/records/team_history.hpp"

#include "leaderboard/records/roster.hpp"

#include <utf8proc.h>

#include <tuple>

namespace espgrade {
namespace {

/// A team may be named by an emoji, but not by dashes or question marks.
bool has_only_punctuation(std::string_view text) {
    while (!text.empty()) {
        utf8proc_int32_t character = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(
            reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
        const std::string_view category = utf8proc_category_string(character);
        if (length <= 0 || category[0] == 'L' || category[0] == 'N' || category == "So") {
            return false;
        }
        text.remove_prefix(static_cast<std::size_t>(length));
    }
    return true;
}

} // namespace

std::string team_key(std::string_view team) {
    return team.empty() ? "" : std::string(team_key_start) + id_key(team);
}

bool is_team_placeholder(std::string_view cell) {
    // As folded() gives them: what people type, and what spreadsheets and scripts make of no value.
    constexpr std::string_view words =
        " none no na nil null nan false empty blank missing unknown undefined undecided pending "
        "later"
        " ref value error tbd tba tbc todo open tobedecided tobedetermined tobeannounced"
        " tobeassigned tobeconfirmed unassigned notassigned notyetassigned unallocated ungrouped"
        " notset notyet noneyet notapplicable notavailable noteam noteamyet nogroup nogroupyet"
        " nogroups nopartner notinateam notinagroup withoutteam withoutateam teamtbd defaultgroup"
        " needsteam needsateam lookingforteam lookingforateam alone worksalone workingalone solo"
        " single self individual individually xx xxx zadny zadna nema sam sama beztymu kein keine"
        " keins keinteam keinegruppe allein alleine einzeln nv aucun aucune seul seule sansequipe"
        " ninguno sinequipo ";
    const std::string word = folded(cell);
    return has_only_punctuation(word) || word.find_first_not_of('0') == std::string::npos ||
           cell == "-1" || words.find(' ' + word + ' ') != std::string_view::npos;
}

void TeamHistory::move(const std::string& id, const std::string& team, ListReading reading) {
    if (const std::optional<std::string> before = current_team(id);
        before && team_key(*before) == team_key(team)) {
        return;
    }
    changes_[id].emplace_back(reading, team);
    if (!team.empty()) {
        ever_in_team_[team_key(team)].insert(id);
        names_[folded(team)].emplace(team_key(team), team);
    }
}

void TeamHistory::add_list(const ListedTeams& teams, ListReading reading) {
    for (const auto& [id, own_team] : teams) {
        // A list may have a row for each id of a merged student. An edited row then counts first.
        std::tuple<bool, bool, bool, std::string> chosen;
        for (const std::string& other : ids_of_person(id)) {
            if (const auto row = teams.find(other); row != teams.end()) {
                const auto before = last_listed_.find(other);
                const std::string key = team_key(row->second);
                chosen = std::max(
                    chosen, {before == last_listed_.end() || before->second != key,
                             key == team_key(team_at(id, latest)) && before != last_listed_.end(),
                             !key.empty(), row->second});
            }
        }
        for (const std::string& other : ids_of_person(id)) {
            move(other, std::get<std::string>(chosen), reading);
        }
    }
    for (const auto& [id, team] : teams) {
        last_listed_[id] = team_key(team);
    }
}

void TeamHistory::merge(const std::string& gone, const std::string& kept, ListReading reading,
                        const std::set<std::string>& enrolled) {
    const bool takes_gone = team_at(kept, latest).empty() && !team_at(gone, latest).empty();
    const std::string& source = takes_gone ? gone : kept;
    for (const std::string& id : ids_of_person(takes_gone ? kept : gone)) {
        if (!changes_.contains(source)) {
            break;
        }
        if (!enrolled.contains(id) || reading.last_submission == 0) {
            changes_.erase(id);
            for (const auto& [then, team] : changes_.at(source)) {
                move(id, team, then);
            }
            continue;
        }
        // Without this, the new team would be the id's first, and hold for its earlier work too.
        move(id, team_at(id, latest), {});
        move(id, team_at(source, latest), reading);
    }
    std::set<std::string> all = ids_of_person(kept);
    all.merge(ids_of_person(gone));
    for (const std::string& id : all) {
        same_person_[id] = all;
    }
}

std::optional<std::string> TeamHistory::current_team(const std::string& id) const {
    const auto changes = changes_.find(id);
    return changes != changes_.end() ? std::optional(changes->second.back().second) : std::nullopt;
}

std::string TeamHistory::team_at(const std::string& id, std::int64_t submission) const {
    const auto changes = changes_.find(id);
    if (changes == changes_.end()) {
        return "";
    }
    std::string team = changes->second.front().second;
    for (const auto& [reading, name] : changes->second) {
        team = reading.last_submission < submission ? name : team;
    }
    return team;
}

std::set<std::string> TeamHistory::ids_in(std::string_view team, std::int64_t submission) const {
    const std::string key = team_key(team);
    const auto ever = ever_in_team_.find(key);
    std::set<std::string> ids =
        ever != ever_in_team_.end() ? ever->second : std::set<std::string>();
    std::erase_if(ids,
                  [&](const std::string& id) { return team_key(team_at(id, submission)) != key; });
    return ids;
}

std::set<std::string> TeamHistory::teams_like(std::string_view name) const {
    std::set<std::string> teams;
    if (const auto alike = names_.empty() ? names_.end() : names_.find(folded(name));
        alike != names_.end()) {
        for (const auto& [key, team] : alike->second) {
            teams.insert(team);
        }
    }
    return teams;
}

bool TeamHistory::has_changed(const std::string& id, std::int64_t since) const {
    const auto ever = ever_in_team_.find(team_key(team_at(id, latest)));
    return std::ranges::any_of(ever != ever_in_team_.end() ? ever->second : std::set{id},
                               [&](const std::string& member) {
                                   const auto changes = changes_.find(member);
                                   return changes != changes_.end() && changes->second.size() > 1 &&
                                          changes->second.back().first.time > since;
                               });
}

std::int64_t TeamHistory::unchanged_until(std::int64_t submission) const {
    std::int64_t last = latest;
    for (const auto& [id, changes] : changes_) {
        for (const auto& [reading, team] : changes) {
            last = reading.last_submission >= submission ? std::min(last, reading.last_submission)
                                                         : last;
        }
    }
    return last;
}

std::set<std::string> TeamHistory::ids_of_person(const std::string& id) const {
    const auto found = same_person_.find(id);
    return found != same_person_.end() ? found->second : std::set{id};
}

} // namespace espgrade
