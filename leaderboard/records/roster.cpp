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

} // namespace

std::string folded(std::string_view text) {
    utf8proc_uint8_t* mapped = nullptr;
    constexpr int options = UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK | UTF8PROC_CASEFOLD;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                   static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                                   static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    std::string result = size < 0 ? std::string(text) : std::string(mapped, mapped + size);
    std::erase_if(result, is_separator);
    return result;
}

Roster::Roster(const std::vector<Person>& entries) { add(entries); }

void Roster::add(const std::vector<Person>& entries) {
    for (const Person& entry : entries) {
        Person& person = people_[entry.student];
        const std::string earlier_name = person.name;
        for (const auto field : {&Person::student, &Person::id, &Person::name, &Person::email,
                                 &Person::nickname, &Person::canvas_id, &Person::moodle_id}) {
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

        // Earlier names and addresses stay known, as earlier hand-ins bear them.
        std::vector<std::string> keys = name_keys(entry.name);
        keys.push_back("canvas " + entry.canvas_id);
        for (const std::string& id : {entry.student, entry.id, entry.email}) {
            keys.push_back(id_key(id));
        }
        keys.push_back("mailbox " + id_key(entry.email.substr(0, entry.email.find('@'))));
        for (const std::string& key : keys) {
            if (!key.ends_with(' ')) {
                index_[key].insert(entry.student);
            }
        }
    }
    for (auto& [student, person] : people_) {
        person.moodle_id = moodle_owners_[person.moodle_id] == student ? person.moodle_id : "";
    }
}

Person Roster::person(const std::string& student) const {
    const auto found = people_.find(student);
    return found != people_.end() ? found->second : Person{student};
}

std::set<std::string> Roster::under(const std::string& key) const {
    const auto found = index_.find(key);
    return found != index_.end() ? found->second : std::set<std::string>();
}

std::set<std::string> Roster::matches(const std::string& text) const {
    if (people_.empty() || people_.contains(text)) {
        return people_.empty() ? std::set<std::string>() : std::set{text};
    }
    std::vector<std::string> keys{id_key(text), "mailbox " + id_key(text), "name " + folded(text)};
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
    if (is_bound(text) && !people_.contains(text)) {
        return bound_.at(text);
    }
    const std::set<std::string> found = matches(text);
    return found.size() == 1 ? *found.begin() : text;
}

std::set<std::string> Roster::matches(const Person& row) const {
    if (people_.contains(row.id)) {
        return {row.id};
    }
    for (const std::string& key : {id_key(row.id), "canvas " + row.canvas_id, id_key(row.email),
                                   "name " + folded(row.name)}) {
        std::set<std::string> found = under(key);
        std::erase_if(found, [&](const std::string& student) {
            const Person& known = people_.at(student);
            const auto differs = [&](std::string Person::* field) {
                return !(known.*field).empty() && !(row.*field).empty() &&
                       id_key(known.*field) != id_key(row.*field);
            };
            // Someone with an id may have several addresses. Without one, the address is all we
            // know.
            const bool has_ids = !known.id.empty() || !known.canvas_id.empty();
            return key != id_key(row.id) &&
                   (differs(&Person::id) || differs(&Person::canvas_id) ||
                    (!has_ids && key != id_key(row.email) && differs(&Person::email)));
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
