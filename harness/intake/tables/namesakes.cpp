#include "harness/intake/tables/namesakes.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace espgrade {
namespace {

constexpr std::size_t shortest_telling_id = 3;

/// "a999" for "s123"
std::string shape_of(std::string id) {
    std::ranges::transform(id, id.begin(), [](unsigned char byte) {
        return std::isdigit(byte) != 0   ? '9'
               : std::isalpha(byte) != 0 ? 'a'
                                         : static_cast<char>(byte);
    });
    return id;
}

std::vector<std::size_t> unused_columns(const StudentTable& table) {
    std::vector<std::size_t> unused;
    for (std::size_t i = 0; table.dialect == Dialect::plain && i < table.header.cells.size(); ++i) {
        if (std::ranges::none_of(table.columns,
                                 [&](const auto& used) { return used.second == i; })) {
            unused.push_back(i);
        }
    }
    return unused;
}

bool has_identifier(const Person& person) {
    return !person.id.empty() || !person.login.empty() || !person.email.empty();
}

bool is_from_course_system(const Person& person) {
    return !person.moodle_id.empty() || !person.canvas_id.empty();
}

Words words_of_name(const std::string& name) {
    return mapped(split_words(replace_all(replace_all(name, ",", " "), "-", " ")), folded);
}

} // namespace

bool fits_by_name_alone(const Person& row, const std::string& student, const Roster& roster) {
    Person nameless = row;
    nameless.name.clear();
    std::set<std::string> linked = roster.matches(nameless);
    for (const std::string& text : {row.id, row.email.substr(0, row.email.find('@'))}) {
        linked.merge(roster.matches(Person{.id = text}));
        linked.merge(roster.matches(Person{.login = text}));
    }
    return !row.name.empty() &&
           (row.moodle_id.empty() || row.moodle_id != roster.person(student).moodle_id) &&
           std::ranges::none_of(linked, [&](const std::string& id) {
               return roster.after_merges(id) == roster.after_merges(student);
           });
}

void require_no_sign_of_namesake(const StudentTable& table, const CsvRow& row,
                                 const Person& student) {
    const Person own = table.person(row);
    if (!own.email.empty() && !student.email.empty()) {
        throw InputError(
            fmt::format("{} has the name of {}, but not their address {}. If it is one person, "
                        "first read a roster with "
                        "that id and this address; if it is two, one with this student's own id",
                        own.email, student.student, student.email));
    }
    if (student.id.size() < shortest_telling_id) {
        return;
    }
    std::optional<std::size_t> other_id;
    for (const std::size_t column : unused_columns(table)) {
        if (id_key(row.text_at(column)) == id_key(student.id)) {
            return;
        }
        other_id = shape_of(row.text_at(column)) == shape_of(student.id) ? column : other_id;
    }
    if (other_id) {
        throw InputError(fmt::format(
            "{} has the name of {}, but '{:.60}' looks like another id. If the column '{:.60}' "
            "holds ids, call it id; if not, remove it",
            own.name, student.student, row.text_at(*other_id), table.header.text_at(*other_id)));
    }
}

void require_shared_identifier(const Person& row, const Person& student) {
    if (has_identifier(row) && has_identifier(student) && !is_from_course_system(row) &&
        !is_from_course_system(student)) {
        throw InputError(
            fmt::format("only the name says that {} is {}, and it could be a namesake. Add a "
                        "column that the roster has too: id, login or email",
                        row.name, student.student));
    }
}

void require_same_person(const Person& row, const Person& student) {
    if (row.name.empty() || row.email.empty() || student.name.empty() || student.email.empty() ||
        ascii_lower(row.email) == ascii_lower(student.email)) {
        return;
    }
    const Words words = words_of_name(row.name);
    if (std::ranges::find_first_of(words, words_of_name(student.name)) == words.end()) {
        throw InputError(fmt::format("{} is {} <{}> on the roster, and this is someone else. If "
                                     "the roster is wrong, withdraw its import",
                                     student.student, student.name, student.email));
    }
}

std::string unknown_id_column(const StudentTable& table) {
    if (table.columns.contains(Column::id)) {
        return "";
    }
    for (const std::size_t column : unused_columns(table)) {
        std::set<std::string> seen;
        if (std::ranges::all_of(table.rows, [&](const CsvRow& row) {
                const std::string cell = row.text_at(column);
                return cell.size() >= shortest_telling_id && contains(shape_of(cell), "9") &&
                       !contains(cell, " ") && seen.insert(cell).second;
            })) {
            return table.header.text_at(column);
        }
    }
    return "";
}

} // namespace espgrade
