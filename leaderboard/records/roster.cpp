#include "leaderboard/records/roster.hpp"

#include <utf8proc.h>

#include <cctype>
#include <memory>

namespace espgrade {
namespace {

bool is_separator(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return byte < 0x80 && std::isalnum(byte) == 0;
}

/// Spreadsheets drop leading zeros.
std::string id_key(std::string_view id) {
    id = without_zero_fraction(id);
    std::string key(id.substr(std::min(id.find_first_not_of('0'), id.size())));
    std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
    return "id " + key;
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

std::string team_key(std::string_view team) {
    return team.empty() ? "" : std::string(team_key_start) + id_key(team);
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
    if (!entry.team_name().empty()) {
        keys.push_back(team_key(entry.team_name()));
        keys.push_back("folder " + folded(entry.team_name()));
    }
    for (const std::string& key : keys) {
        if (!key.ends_with(' ') || key.starts_with(team_key_start)) {
            index_[key].insert(entry.student);
        }
    }
}

void Roster::add(const std::vector<Person>& entries, ListReading reading) {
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
        if (entry.team &&
            (!person.team || team_key(person.team_name()) != team_key(entry.team_name()))) {
            person.team = entry.team;
            team_changes_[entry.student].emplace_back(reading, entry.team_name());
        }
        // Earlier names and addresses stay known, as earlier hand-ins bear them.
        add_keys(entry);
    }
    for (auto& [student, person] : people_) {
        person.moodle_id = moodle_owners_[person.moodle_id] == student ? person.moodle_id : "";
    }
}

void Roster::merge(const std::string& student, const std::string& into) {
    const std::string gone = resolve(student);
    const std::string kept = resolve(into);
    if (gone == kept) {
        return;
    }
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
    if (person.team_name().empty() && other.team) {
        person.team = other.team;
        team_changes_[kept] = team_changes_.at(gone);
    }
}

std::string Roster::after_merges(const std::string& student) const {
    std::string kept = student;
    while (merged_.contains(kept)) {
        kept = merged_.at(kept);
    }
    return kept;
}

std::string Roster::team_at(const std::string& student, std::int64_t submission) const {
    const auto changes = team_changes_.find(student);
    if (changes == team_changes_.end()) {
        return "";
    }
    std::string team = changes->second.front().second;
    for (const auto& [reading, name] : changes->second) {
        team = reading.last_submission < submission ? name : team;
    }
    return team;
}

std::set<std::string> Roster::members_of(std::string_view team, std::int64_t submission) const {
    std::set<std::string> members;
    for (const std::string& listed : under(team_key(team))) {
        if (const std::string student = after_merges(listed);
            team_key(team_at(student, submission)) == team_key(team)) {
            members.insert(student);
        }
    }
    return members;
}

std::set<std::string> Roster::members_for_folder(std::string_view name,
                                                 std::int64_t submission) const {
    if (std::set<std::string> members = members_of(name, submission);
        !members.empty() || team_changes_.empty()) {
        return members;
    }
    std::map<std::string, std::string> fitting;
    for (const std::string& student : under("folder " + folded(name))) {
        if (const std::string team = team_at(after_merges(student), submission);
            folded(team) == folded(name)) {
            fitting[team_key(team)] = team;
        }
    }
    return fitting.size() == 1 ? members_of(fitting.begin()->second, submission)
                               : std::set<std::string>();
}

bool Roster::has_team_changed(const std::string& student, std::int64_t since) const {
    const std::string team = team_key(team_at(student, latest));
    std::set<std::string> concerned = under(team);
    concerned.insert(student);
    return std::ranges::any_of(concerned, [&](const std::string& member) {
        const auto changes = team_changes_.find(member);
        return changes != team_changes_.end() && changes->second.size() > 1 &&
               changes->second.back().first.time > since;
    });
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

std::string Roster::resolve(const std::string& text) const {
    if (merged_.contains(text)) {
        return after_merges(text);
    }
    if (is_bound(text) && !people_.contains(text)) {
        return after_merges(bound_.at(text));
    }
    const std::set<std::string> found = matches(text);
    return found.size() == 1 ? after_merges(*found.begin()) : text;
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
