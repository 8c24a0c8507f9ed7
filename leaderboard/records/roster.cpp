#include "leaderboard/records/roster.hpp"

#include <utf8proc.h>

#include <cctype>
#include <memory>
#include <sstream>
#include <tuple>

namespace espgrade {
namespace {

bool is_separator(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return byte < 0x80 && std::isalnum(byte) == 0;
}

/// One for each word that the name could start with: "Novák, Jan" is "Jan Novák".
std::vector<std::string> name_keys(std::string_view name) {
    constexpr std::size_t most_orders = 12;
    std::vector<std::string> keys;
    for (std::size_t start = 0; start < name.size() && keys.size() < most_orders; ++start) {
        if (start == 0 || (is_separator(name[start - 1]) && !is_separator(name[start]))) {
            keys.push_back("name " + folded(name.substr(start)) + folded(name.substr(0, start)));
        }
    }
    return keys;
}

constexpr std::array text_fields{&Person::id,       &Person::name,      &Person::email,
                                 &Person::nickname, &Person::canvas_id, &Person::moodle_id,
                                 &Person::login,    &Person::seminar};

/// Whether a field says that they are two people.
bool is_someone_else(const Person& known, const Person& row, bool goes_by_address) {
    const auto both_have = [&](std::string Person::* field) {
        return !(known.*field).empty() && !(row.*field).empty();
    };
    const auto differs = [&](std::string Person::* field) {
        return both_have(field) && id_key(known.*field) != id_key(row.*field);
    };
    // Someone with an id may have several addresses. Without one, the address is all we know.
    const bool has_ids = !known.id.empty() || !known.canvas_id.empty() || !known.login.empty();
    return differs(&Person::id) || differs(&Person::canvas_id) ||
           (differs(&Person::login) && !both_have(&Person::canvas_id)) ||
           (!has_ids && !goes_by_address && differs(&Person::email));
}

} // namespace

std::string_view without_zero_fraction(std::string_view id) {
    const std::size_t point = id.find_first_not_of("0123456789");
    const bool has_one = point != 0 && point != std::string_view::npos && point + 1 < id.size() &&
                         (id[point] == '.' || id[point] == ',') && id.size() - point <= 3 &&
                         id.find_first_not_of('0', point + 1) == std::string_view::npos;
    return has_one ? id.substr(0, point) : id;
}

std::string id_key(std::string_view id) {
    id = without_zero_fraction(id);
    std::string key(id.substr(std::min(id.find_first_not_of('0'), id.size())));
    std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
    return "id " + key;
}

std::string anonymous_name(std::string_view moodle_id) {
    return "Participant " + std::string(moodle_id);
}

std::string folded(std::string_view text) {
    utf8proc_uint8_t* mapped = nullptr;
    constexpr int options =
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_CASEFOLD;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                   static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                                   static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    std::string result = size < 0 ? std::string(text) : std::string(mapped, mapped + size);
    std::erase_if(result, is_separator);
    return result;
}

Roster::Roster(const std::vector<Person>& entries) { add(entries); }

void Roster::add_keys(const Person& entry) {
    std::vector<std::string> keys = name_keys(entry.name);
    keys.push_back("canvas " + entry.canvas_id);
    for (const std::string& id : {entry.student, entry.id, entry.email}) {
        keys.push_back(id_key(id));
    }
    keys.push_back("login " + id_key(entry.login));
    keys.push_back("mailbox " + id_key(entry.email.substr(0, entry.email.find('@'))));
    if (!entry.moodle_id.empty()) {
        keys.push_back("name " + folded(anonymous_name(entry.moodle_id)));
    }
    for (const std::string& key : keys) {
        if (!key.ends_with(' ')) {
            index_[key].insert(entry.student);
        }
    }
}

void Roster::add(const std::vector<Person>& entries, ListReading reading) {
    ListedTeams teams;
    for (const Person& entry : entries) {
        Person& person = people_[entry.student];
        const std::string earlier_name = person.name;
        person.student = entry.student;
        for (const auto field : text_fields) {
            person.*field = (entry.*field).empty() ? person.*field : entry.*field;
        }
        // A course system's "Novák, Jan" does not rename Jan Novák.
        if (const auto orders = name_keys(earlier_name);
            std::ranges::find(orders, "name " + folded(entry.name)) != orders.end() &&
            folded(entry.name) != folded(earlier_name)) {
            person.name = earlier_name;
        }
        person.completion = entry.completion ? entry.completion : person.completion;
        if (!entry.moodle_id.empty()) {
            moodle_owners_[entry.moodle_id] = entry.student;
        }
        if (entry.team) {
            teams[entry.student] = entry.team_name();
        }
        // Earlier names and addresses stay known, as earlier hand-ins bear them.
        add_keys(entry);
    }
    for (auto& [student, person] : people_) {
        person.moodle_id = moodle_owners_[person.moodle_id] == student ? person.moodle_id : "";
    }
    if (!teams.empty()) {
        teams_.add_list(teams, reading);
        team_lists_.emplace_back(std::move(teams), reading);
        refresh_teams();
    }
}

void Roster::use_teams_of(std::int64_t assignment) {
    if (std::ranges::all_of(team_lists_,
                            [](const auto& list) { return list.second.assignment == 0; })) {
        return;
    }
    std::erase_if(team_lists_, [&](const auto& list) {
        return list.second.assignment != 0 && list.second.assignment != assignment;
    });
    ListedTeams in_own_lists;
    for (const auto& [teams, reading] : team_lists_) {
        if (reading.assignment != 0) {
            in_own_lists.insert(teams.begin(), teams.end());
        }
    }
    teams_of_ = in_own_lists.empty() ? 0 : assignment;
    teams_ = {};
    for (auto& [teams, reading] : team_lists_) {
        if (reading.assignment == 0) {
            std::erase_if(teams, [&](const auto& row) { return in_own_lists.contains(row.first); });
        }
        teams_.add_list(teams, reading);
    }
    refresh_teams();
}

void Roster::refresh_teams() {
    for (auto& [student, person] : people_) {
        person.team = teams_.current_team(student);
    }
}

void Roster::apply_merges(const std::vector<Merge>& merges) {
    if (merges.empty()) {
        return;
    }
    std::set<std::string> enrolled;
    for (const auto& [student, person] : people_) {
        enrolled.insert(student);
    }
    teams_ = {};
    auto next_list = team_lists_.begin();
    const auto add_lists_up_to = [&](std::int64_t import) {
        for (; next_list != team_lists_.end() && next_list->second.import <= import; ++next_list) {
            teams_.add_list(next_list->first, next_list->second);
        }
    };
    for (const Merge& merge : merges) {
        add_lists_up_to(merge.decided.import);
        const std::string gone = resolve(merge.gone);
        if (const std::string kept = resolve(merge.kept); gone != kept) {
            teams_.merge(gone, kept, merge.decided, enrolled);
            merge_people(gone, kept);
        }
    }
    add_lists_up_to(INT64_MAX);
    refresh_teams();
}

void Roster::merge_people(const std::string& gone, const std::string& kept) {
    merged_[gone] = kept;
    if (!people_.contains(gone)) {
        return;
    }
    const Person& other = people_.at(gone);
    Person& person = people_.try_emplace(kept, Person{kept}).first->second;
    for (const auto field : text_fields) {
        person.*field = (person.*field).empty() ? other.*field : person.*field;
    }
    person.completion = person.completion ? person.completion : other.completion;
}

bool Roster::operator==(const Roster& other) const {
    return std::tie(people_, index_, moodle_owners_, teams_) ==
           std::tie(other.people_, other.index_, other.moodle_owners_, other.teams_);
}

std::string Roster::after_merges(const std::string& student) const {
    std::string kept = student;
    while (merged_.contains(kept)) {
        kept = merged_.at(kept);
    }
    return kept;
}

bool Roster::knows_as(const std::string& id, const std::string& text) const {
    const auto listed = people_.find(id);
    return listed != people_.end() &&
           (text == id || text == listed->second.name || text == listed->second.email ||
            std::ranges::any_of(matches(text), [&](const std::string& match) {
                return after_merges(match) == after_merges(id);
            }));
}

std::string Roster::known_as(const std::string& id, const std::string& text) const {
    return !text.empty() && text != id && knows_as(id, text) ? text : "";
}

std::string Roster::owner_of(const std::string& id, const std::string& known_as) const {
    return id_before_merges(known_as.empty() || knows_as(id, known_as) ? id : known_as);
}

std::string Roster::holder_text(const std::string& id) const {
    const auto listed = people_.find(id);
    return listed == people_.end() ? ""
                                   : id + '\n' + listed->second.name + '\n' + listed->second.email;
}

bool Roster::is_holder(const std::string& id, const std::string& holder) const {
    std::istringstream lines(holder);
    std::string listed_id;
    if (!std::getline(lines, listed_id)) {
        return true;
    }
    bool fits = people_.contains(listed_id) && after_merges(listed_id) == resolve(id);
    for (std::string text; fits && std::getline(lines, text);) {
        fits = text.empty() || knows_as(listed_id, text);
    }
    return fits;
}

std::set<std::string> Roster::members_of(std::string_view team, std::int64_t submission) const {
    std::set<std::string> members;
    for (const std::string& id : teams_.ids_in(team, submission)) {
        members.insert(after_merges(id));
    }
    return members;
}

std::set<std::string> Roster::members_for_folder(std::string_view name,
                                                 std::int64_t submission) const {
    if (std::set<std::string> members = members_of(name, submission); !members.empty()) {
        return members;
    }
    std::set<std::string> fitting = teams_.teams_like(name);
    std::erase_if(fitting,
                  [&](const std::string& team) { return members_of(team, submission).empty(); });
    return fitting.size() == 1 ? members_of(*fitting.begin(), submission) : std::set<std::string>();
}

Person Roster::person(const std::string& student) const {
    const auto found = people_.find(student);
    return found != people_.end() ? found->second : Person{student};
}

std::set<std::string> Roster::under(const std::string& key) const {
    const auto found = index_.find(key);
    std::set<std::string> students =
        found != index_.end() ? found->second : std::set<std::string>();
    // Two ids of one person are not namesakes.
    for (const auto& [gone, kept] : merged_) {
        if (students.contains(after_merges(kept))) {
            students.erase(gone);
        }
    }
    return students;
}

std::set<std::string> Roster::matches(const std::string& text) const {
    if (people_.empty() || people_.contains(text)) {
        return people_.empty() ? std::set<std::string>() : std::set{text};
    }
    std::vector<std::string> keys{id_key(text), "login " + id_key(text), "mailbox " + id_key(text),
                                  "name " + folded(text)};
    if (const std::size_t bar = text.find_last_not_of("0123456789");
        bar != std::string::npos && text[bar] == '_') {
        const std::string number = text.substr(bar + 1);
        keys.push_back("canvas " + number);
        // The name alone will do, unless it is that of someone with another Canvas id.
        const std::string name = "name " + folded(text.substr(0, bar));
        if (std::ranges::all_of(under(name),
                                [&](auto& s) { return people_.at(s).canvas_id.empty(); })) {
            keys.push_back(name);
        }
    }
    for (const std::string& key : keys) {
        if (std::set<std::string> found = under(key); !found.empty()) {
            return found;
        }
    }
    return {};
}

void Roster::bind_names(const std::set<std::string>& stored_names) {
    for (const std::string& name : stored_names) {
        if (!people_.contains(name) && !is_bound(name)) {
            if (const std::set<std::string> found = matches(name); found.size() == 1) {
                bound_[name] = *found.begin();
            }
        }
    }
}

std::string Roster::id_before_merges(const std::string& text) const {
    if (merged_.contains(text) || people_.contains(text)) {
        return text;
    }
    if (is_bound(text)) {
        return bound_.at(text);
    }
    const std::set<std::string> found = matches(text);
    return found.size() == 1 ? *found.begin() : text;
}

std::set<std::string> Roster::matches(const Person& row) const {
    if (people_.contains(row.id)) {
        return {row.id};
    }
    // A column called id may hold logins, and a list with nothing but logins gave those as ids.
    const std::string own_key = id_key(row.id);
    const std::string as_login = "login " + own_key;
    for (const std::string& key : {own_key, "canvas " + row.canvas_id, "login " + id_key(row.login),
                                   as_login, id_key(row.login), id_key(row.email),
                                   "mailbox " + id_key(row.login), "name " + folded(row.name)}) {
        std::set<std::string> found = under(key);
        std::erase_if(found, [&](const std::string& student) {
            return key != own_key && key != as_login &&
                   is_someone_else(people_.at(student), row, key == id_key(row.email));
        });
        if (found.size() > 1 && !row.moodle_id.empty()) {
            for (const std::string& student : found) {
                if (people_.at(student).moodle_id == row.moodle_id) {
                    return {student};
                }
            }
        }
        if (!found.empty()) {
            return found;
        }
    }
    return {};
}

} // namespace espgrade
