#include "harness/server/marking_list.hpp"

#include "harness/grading/student_page.hpp"
#include "leaderboard/store/mark_store.hpp"
#include "leaderboard/views/result_page.hpp"

#include <fmt/core.h>
#include <ranges>

namespace espgrade {
namespace {

std::vector<MarkingEntry> unmarked_entries(const Standings& standings) {
    std::vector<const Standing*> rows =
        mapped<const Standing*>(standings.rows, [](const Standing& row) { return &row; });
    std::ranges::sort(rows, {}, &Standing::student);
    std::vector<MarkingEntry> entries;
    std::map<std::string, std::size_t> places; // By the team, or else the student.
    for (const Standing* row : rows) {
        const std::string team = row->person.team_name();
        const auto [place, is_new] =
            places.try_emplace(team.empty() ? row->student() : team_key(team), entries.size());
        if (is_new) {
            entries.push_back({{}, team.empty() ? title_of(row->person) : "Team " + team});
        }
        entries[place->second].members.push_back(row);
    }
    return entries;
}

void add_marks(const std::map<std::string_view, const Mark*>& latest, MarkingEntry& entry) {
    entry.is_marked = true;
    for (const Standing* member : entry.members) {
        const auto found = latest.find(member->student());
        if (found == latest.end()) {
            entry.is_marked = false;
            continue;
        }
        const Mark& mark = *found->second;
        entry.members_differ |= entry.mark && entry.mark->points != mark.points;
        if (!entry.mark || mark.import > entry.mark->import) {
            entry.mark = mark;
        }
    }
}

} // namespace

std::vector<const Score*> MarkingEntry::hand_ins(const History& history) const {
    std::map<SubmissionId, const Score*> all;
    for (const Standing* member : members) {
        for (const Score* score : hand_ins_of(*member, history)) {
            all.emplace(score->submission, score);
        }
    }
    const std::string team = team_key(members.front()->person.team_name());
    const auto is_foreign = [&](const auto& entry) { return team_key(entry.second->team) != team; };
    if (!std::ranges::all_of(all, is_foreign)) {
        std::erase_if(all, is_foreign);
    }
    return mapped<const Score*>(all, [](const auto& entry) { return entry.second; });
}

MarkingList::MarkingList(const AssignmentState& state, const Part& marked, const Exchange& exchange)
    : own(state), part(marked), entries(unmarked_entries(own.standings)), exchange_(exchange) {
    Store store = exchange.store(&own);
    const std::vector<Mark> marks = MarkStore(store).all(own.history.roster);
    std::map<std::string_view, const Mark*> latest;
    std::map<DecisionId, std::size_t> import_sizes;
    for (const Mark& mark : marks) {
        ++import_sizes[mark.import];
        if (mark.part == part.name) {
            latest[mark.student] = &mark;
        }
    }
    const std::map<std::string, std::string> claims =
        exchange.server.marking.of_others(exchange.known_visitor().account.name);
    for (MarkingEntry& entry : entries) {
        add_marks(latest, entry);
        if (const std::optional<Mark>& mark = entry.mark) {
            entry.may_withdraw_alone = import_sizes[mark->import] <= entry.members.size();
        }
        if (const auto claim = claims.empty() ? claims.end() : claims.find(address_of(entry));
            claim != claims.end()) {
            entry.open_for = claim->second;
        }
    }
}

const MarkingEntry& MarkingList::entry_of(const std::string& student) const {
    const auto found = std::ranges::find_if(entries, [&](const MarkingEntry& entry) {
        return std::ranges::count(entry.members, student, &Standing::student) > 0;
    });
    if (found == entries.end()) {
        throw Refusal(HttpStatus::not_found, "There is no such student.");
    }
    return *found;
}

const MarkingEntry* MarkingList::claim_next(const MarkingEntry* start) const {
    const std::size_t first =
        start != nullptr ? static_cast<std::size_t>(start - entries.data()) + 1 : 0;
    for (std::size_t step = 0; step < entries.size(); ++step) {
        const MarkingEntry& entry = entries[(first + step) % entries.size()];
        if (!entry.is_marked && entry.open_for.empty() && &entry != start && claim(entry)) {
            return &entry;
        }
    }
    return nullptr;
}

bool MarkingList::claim(const MarkingEntry& entry) const {
    return exchange_.server.marking.claim(exchange_.known_visitor().account.name,
                                          address_of(entry));
}

std::string MarkingList::query() const {
    return fmt::format("?assignment={}&part={}", own.assignment.name, percent_encoded(part.name));
}

std::string MarkingList::address_of(const MarkingEntry& entry) const {
    return "mark" + query() + "&id=" + percent_encoded(entry.student());
}

std::size_t MarkingList::count_marked() const {
    return static_cast<std::size_t>(std::ranges::count(entries, true, &MarkingEntry::is_marked));
}

const Mark* latest_mark_among(const std::vector<Mark>& marks, const MarkingEntry& entry,
                              const Part& part) {
    for (const Mark& mark : std::views::reverse(marks)) {
        if (mark.part == part.name &&
            std::ranges::count(entry.members, mark.student, &Standing::student) > 0) {
            return &mark;
        }
    }
    return nullptr;
}

} // namespace espgrade
