#include "harness/intake/tables/imports.hpp"

#include "harness/course/course_file.hpp"
#include "harness/intake/tables/listed_teams.hpp"
#include "harness/intake/tables/moodle_worksheet.hpp"
#include "harness/intake/tables/namesakes.hpp"
#include "harness/support/text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string label_of(const Person& row) {
    for (const std::string& text : {row.id, row.login, row.email, row.name}) {
        if (!text.empty()) {
            return text;
        }
    }
    throw InputError("it has no id, name or e-mail address");
}

/// Empty for a stranger.
std::optional<std::string> only_one(const std::set<std::string>& found, const Person& row) {
    const std::string label = label_of(row);
    if (found.size() > 1) {
        throw InputError(fmt::format("'{}' could be any of {}", label, fmt::join(found, ", ")));
    }
    return found.empty() ? std::nullopt : std::optional(*found.begin());
}

/// A row's name and address have to be those of the student whom its id means. Throws an InputError
/// if one is a classmate's, as after sorting a single column. Describes any other difference.
std::string difference_from(const std::string& student, const Person& row, const Roster& known) {
    const Person listed = known.person(student);
    const auto is_same_person = [&](const std::string& owner) {
        return known.after_merges(owner) == known.after_merges(student);
    };
    std::string difference;
    for (const auto field : {&Person::name, &Person::email, &Person::login}) {
        Person by_field;
        by_field.*field = row.*field;
        const std::set<std::string> owners = known.matches(by_field);
        // One who is not on the roster has only their id for a name.
        if ((row.*field).empty() || (listed.*field).empty() ||
            std::ranges::any_of(owners, is_same_person) ||
            (listed.*field == student && listed.id.empty() && listed.email.empty())) {
            continue;
        }
        difference =
            fmt::format("{} is {} on the roster, not {}", student, listed.*field, row.*field);
        if (!owners.empty()) {
            throw InputError(
                fmt::format("{}, who is {}. Was a column sorted by itself? If the roster "
                            "is wrong, withdraw its import",
                            difference, fmt::join(owners, " or ")));
        }
    }
    return difference;
}

/// A column called id may also hold a name, a mailbox or a Canvas id.
std::optional<std::string> loose_match_of(const Person& row, const Roster& known,
                                          const Notify& warn) {
    std::set<std::string> found = known.matches(row);
    found = found.empty() ? known.matches(row.id.empty() ? row.login : row.id) : found;
    std::optional<std::string> student =
        only_one(found.empty() ? known.matches(Person{.canvas_id = row.id}) : found, row);
    if (const std::string difference = student ? difference_from(*student, row, known) : "";
        !difference.empty()) {
        warn(difference);
    }
    return student;
}

/// Folded, and without digits.
std::string letters_of(std::string_view text) {
    std::string letters = folded(text);
    std::erase_if(letters, [](char character) { return character >= '0' && character <= '9'; });
    return letters;
}

/// A line that a spreadsheet's user has added below the students.
bool is_footer(const Person& row, const Roster& known) {
    constexpr std::string_view labels =
        " total totals grandtotal sum count average avg mean median "
        "students totalstudents celkem soucet prumer pocet gesamt summe ";
    const std::string& id = row.id.empty() ? row.login : row.id;
    return contains(labels, ' ' + letters_of(id.empty() ? row.name : id) + ' ') &&
           letters_of(id.empty() ? row.email : row.name + row.email).empty() &&
           known.matches(row).empty() && known.matches(id).empty();
}

bool has_no_value(const std::string& cell) { return cell.empty() || cell == "-"; }

std::optional<Completion> completion_of(const std::string& text, Dialect dialect,
                                        const Notify& warn) {
    const std::string word = folded(text);
    if (word.empty()) {
        return std::nullopt;
    }
    if (contains(" exam zk zkouska ", ' ' + word + ' ')) {
        return Completion::exam;
    }
    if (contains(" colloquium k kolokvium ", ' ' + word + ' ')) {
        return Completion::colloquium;
    }
    const std::string problem =
        fmt::format("the completion '{}' is neither exam nor colloquium", text);
    // IS knows further ones, and its file is not the instructor's to edit.
    if (dialect != Dialect::is) {
        throw InputError(problem);
    }
    warn(problem + ", so it was not used");
    return std::nullopt;
}

/// `read` gets each student's row, and a way to warn of it. `values` is the column that it is for.
template <class Read>
void for_each_row(const StudentTable& table, Column values, const Roster& known, const Notify& warn,
                  Read read) {
    if (table.rows.empty()) {
        throw InputError(fmt::format("{} lists nobody", table.file));
    }
    if (const std::string rivalry = table.rivalry_over(values); !rivalry.empty()) {
        throw InputError(rivalry + ", so nothing of it was used. Rename or remove one of them");
    }
    std::vector<std::string> warnings;
    for (const Column column : {Column::id, Column::login, Column::name, Column::email}) {
        if (const std::string rivalry = table.rivalry_over(column); !rivalry.empty()) {
            warnings.push_back(rivalry + "; the first counts");
        }
    }
    RowProblems problems(table.file);
    for (const CsvRow& row : table.rows) {
        throw_if_interrupted();
        const Notify warn_of_row = [&](std::string_view text) {
            warnings.push_back(fmt::format("{}, line {}: {}", table.file, row.line, text));
        };
        try {
            if (is_footer(table.person(row), known)) {
                warn_of_row("it was skipped, as it looks like a footer");
            } else {
                read(row, warn_of_row);
            }
        } catch (const InputError& error) {
            problems.add(row, error.what());
        }
    }
    problems.raise();
    for (const std::string& warning : warnings) {
        warn("warning: " + warning);
    }
}

void require_a_person(const Person& person, const StudentTable& table) {
    if (table.dialect == Dialect::plain && table.columns.contains(Column::id) &&
        person.id.empty() && person.login.empty() && person.canvas_id.empty()) {
        throw InputError("its id is empty");
    }
    if (folded(label_of(person)).empty()) {
        throw InputError(fmt::format("'{}' has no letter or digit, so it cannot name a student",
                                     label_of(person)));
    }
    if (search_lines(person.id, R"(^\d[.,]\d+E\+\d+$)")) {
        throw InputError(fmt::format("a spreadsheet has rounded the id to {}", person.id));
    }
    if (!person.id.empty() && person.name != person.id && parse_number(person.name)) {
        throw InputError(
            fmt::format("the name '{}' is a number; is this row a footer?", person.name));
    }
}

void compare_with_roster(const Person& person, const Roster& roster, const Notify& warn) {
    if (roster.is_bound(person.student) && !roster.people().contains(person.student)) {
        throw InputError(fmt::format("work under the name '{}' belongs to {} already",
                                     person.student, roster.resolve(person.student)));
    }
    if (const std::string difference = difference_from(person.student, person, roster);
        !difference.empty()) {
        require_same_person(person, roster.person(person.student));
        warn(difference + "; this list counts from now on");
    }
    const std::optional<Completion> before = roster.person(person.student).completion;
    if (before && person.completion && before != person.completion) {
        warn(fmt::format("{} now finishes by {}, not by {}", person.student,
                         name_of(*person.completion), name_of(*before)));
    }
}

void require_usable_names(const StudentTable& table) {
    if (table.is_anonymous()) {
        throw InputError(fmt::format("{} names nobody, as marking is anonymous. Reveal the "
                                     "identities in Moodle, and download it again",
                                     table.file));
    }
    if (const std::string rivalry = table.rivalry_over(Column::team); !rivalry.empty()) {
        throw InputError(rivalry + "; nothing of it was used");
    }
}

} // namespace

std::vector<Person> people_in(const StudentTable& table, const Roster& roster, const Notify& warn) {
    require_usable_names(table);
    std::vector<Person> people;
    std::map<std::string, int> lines;
    std::map<std::string, std::string> address_owners;
    Words matched_by_name;
    for (const auto& [student, person] : roster.people()) {
        address_owners.emplace(ascii_lower(person.email), student);
    }
    for_each_row(
        table, Column::completion, roster, warn, [&](const CsvRow& row, const Notify& warn_of_row) {
            Person person = table.person(row);
            require_a_person(person, table);
            person.completion =
                completion_of(table.cell(row, Column::completion), table.dialect, warn_of_row);
            const bool has_only_a_name =
                person.id.empty() && person.login.empty() && person.email.empty();
            person.student =
                only_one(roster.matches(person), person)
                    .value_or(has_only_a_name && !person.canvas_id.empty() ? person.canvas_id
                                                                           : label_of(person));
            if (const auto [earlier, is_new] = lines.emplace(person.student, row.line); !is_new) {
                throw InputError(
                    fmt::format("{} is on line {} too", person.student, earlier->second));
            }
            if (const Person listed = roster.person(person.student);
                roster.people().contains(person.student) &&
                fits_by_name_alone(person, person.student, roster)) {
                require_no_sign_of_namesake(table, row, listed);
                require_shared_identifier(person, listed);
                if (!has_only_a_name) {
                    matched_by_name.push_back(
                        fmt::format("{} as {}", label_of(person), person.student));
                }
            }
            compare_with_roster(person, roster, warn_of_row);
            if (const std::string& owner =
                    address_owners.emplace(ascii_lower(person.email), person.student).first->second;
                !person.email.empty() && owner != person.student) {
                warn_of_row(
                    fmt::format("{} has the same e-mail address as {}", person.student, owner));
            }
            people.push_back(person);
        });
    if (!matched_by_name.empty()) {
        warn(fmt::format("warning: {}: nothing but the name matched {} to the roster ({:.200}). If "
                         "one is a namesake, withdraw this import",
                         table.file, counted(matched_by_name.size(), "row"),
                         join(matched_by_name, ", ")));
    }
    if (const std::string title = unknown_id_column(table); !title.empty()) {
        warn(fmt::format("warning: {}: the column '{:.100}' is not used. If it holds the students' "
                         "ids, call it id",
                         table.file, title));
    }
    weigh_teams(table, people, roster, warn);
    return people;
}

bool would_change(const Roster& roster, const std::vector<Person>& people) {
    Roster changed = roster;
    changed.add(people);
    return changed != roster;
}

Roster known_students(const History& history, const std::vector<std::string>& more) {
    std::vector<Person> people;
    std::set<std::string> others(more.begin(), more.end());
    others.insert(history.known_elsewhere.begin(), history.known_elsewhere.end());
    for (const SubmissionHistory& submission : history.submissions) {
        others.insert(submission.student);
    }
    for (const std::string& student : others) {
        if (!history.roster.people().contains(student)) {
            // Canvas's files are called name_id.
            const auto canvas = search_lines(student, R"(^(\D+)_(\d+)$)");
            people.push_back({.student = student,
                              .name = canvas ? canvas->at(1) : student,
                              .canvas_id = canvas ? canvas->at(2) : ""});
        }
    }
    Roster known = history.roster;
    known.add(people);
    return known;
}

std::string student_in(const Person& row, const Roster& known, const Notify& warn) {
    if (auto student = loose_match_of(row, known, warn)) {
        return *student;
    }
    throw InputError(fmt::format("there is no student '{}'", label_of(row)));
}

std::vector<Mark> marks_in(const StudentTable& table, const Roster& known, double most_points,
                           const Notify& warn) {
    table.require(Column::points, "points");
    std::vector<Mark> marks;
    std::map<std::string, int> lines;
    for_each_row(
        table, Column::points, known, warn, [&](const CsvRow& row, const Notify& warn_of_row) {
            const Person person = table.person(row);
            const std::string student = student_in(person, known, warn_of_row);
            const bool is_by_name = fits_by_name_alone(person, student, known);
            if (is_by_name && person.id.empty()) {
                require_no_sign_of_namesake(table, row, known.person(student));
            }
            if (const auto [earlier, is_new] = lines.emplace(student, row.line); !is_new) {
                warn_of_row(fmt::format("{} is on line {} too; the last points count", student,
                                        earlier->second));
            }
            const std::string text = table.cell(row, Column::points);
            if (has_no_value(text)) {
                return;
            }
            const double points = parse_number(text).value_or(-1);
            if (points < 0 || points > most_points) {
                throw InputError(fmt::format("the points '{}' are not a number from 0 to {:g}",
                                             text, most_points));
            }
            marks.push_back({student, "", round_points(points), table.cell(row, Column::feedback),
                             is_by_name ? person.name : label_of(person)});
        });
    return marks;
}

std::vector<ExamAttempt> exam_attempts_in(const StudentTable& table, const Roster& known,
                                          double most_points, const Notify& warn) {
    return mapped<ExamAttempt>(marks_in(table, known, most_points, warn), [](const Mark& mark) {
        return ExamAttempt{mark.student, mark.points, mark.known_as};
    });
}

std::vector<std::string> without_points_in(const StudentTable& table, const Roster& known) {
    const Notify said_before = [](std::string_view) {};
    std::vector<std::string> students;
    for_each_row(table, Column::points, known, said_before, [&](const CsvRow& row, const Notify&) {
        if (has_no_value(table.cell(row, Column::points))) {
            students.push_back(student_in(table.person(row), known, said_before));
        }
    });
    return students;
}

std::set<std::string> drafts_in(const StudentTable& table, const Roster& known) {
    std::set<std::string> students;
    for (const CsvRow& row : table.rows) {
        if (is_draft_status(table.cell(row, Column::status))) {
            students.merge(known.matches(table.person(row)));
        }
    }
    return students;
}

std::map<std::string, UnixTime> times_in(const StudentTable& table, const Roster& known,
                                         const Calendar& calendar, const Notify& warn) {
    table.require(Column::time, "time");
    std::map<std::string, UnixTime> times;
    std::vector<std::string> strangers;
    for_each_row(table, Column::time, known, warn,
                 [&](const CsvRow& row, const Notify& warn_of_row) {
                     const std::string text = table.cell(row, Column::time);
                     if (has_no_value(text)) {
                         return;
                     }
                     const UnixTime time = parse_time(text, calendar);
                     const Person person = table.person(row);
                     const auto student = loose_match_of(person, known, warn_of_row);
                     if (!student) {
                         strangers.push_back(label_of(person));
                     } else if (times.emplace(*student, time).first->second != time) {
                         throw InputError(fmt::format("{} already has another time", *student));
                     }
                 });
    if (!strangers.empty()) {
        warn(fmt::format("warning: {}: no student or hand-in matches {} ({:.200}). Their times "
                         "were not used.",
                         table.file, counted(strangers.size(), "row"), join(strangers, ", ")));
    }
    return times;
}

} // namespace espgrade
