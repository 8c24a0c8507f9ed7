#include "harness/tables/imports.hpp"

#include "harness/course/time_text.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string label_of(const Person& row) {
    for (const std::string& text : {row.id, row.email, row.name}) {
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

/// A column called id may also hold a name, a mailbox or a Canvas id.
std::optional<std::string> loose_match_of(const Person& row, const Roster& known) {
    std::set<std::string> found = known.matches(row);
    found = found.empty() ? known.matches(row.id) : found;
    return only_one(found.empty() ? known.matches(Person{.canvas_id = row.id}) : found, row);
}

std::optional<Completion> completion_of(const std::string& text) {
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
    throw InputError(fmt::format("the completion '{}' is neither exam nor colloquium", text));
}

template <class Read> void for_each_row(const StudentTable& table, Read read) {
    if (table.rows.empty()) {
        throw InputError(fmt::format("{} lists nobody", table.file));
    }
    RowProblems problems(table.file);
    for (const CsvRow& row : table.rows) {
        try {
            read(row);
        } catch (const InputError& error) {
            problems.add(row, error.what());
        }
    }
    problems.raise();
}

} // namespace

std::vector<Person> people_in(const StudentTable& table, const Roster& roster) {
    std::vector<Person> people;
    std::map<std::string, int> lines;
    for_each_row(table, [&](const CsvRow& row) {
        Person person = table.person(row);
        if (table.dialect == Dialect::plain && table.columns.contains(Column::id) &&
            person.id.empty()) {
            throw InputError("its id is empty");
        }
        if (folded(label_of(person)).empty()) {
            throw InputError(
                fmt::format("'{}' has no letter or digit, so it is nobody", label_of(person)));
        }
        if (search_lines(person.id, R"(^\d[.,]\d+E\+\d+$)")) {
            throw InputError(fmt::format("a spreadsheet has rounded the id to {}", person.id));
        }
        person.completion = completion_of(table.cell(row, Column::completion));
        const bool has_only_a_name = person.id.empty() && person.email.empty();
        person.student =
            only_one(roster.matches(person), person)
                .value_or(has_only_a_name && !person.canvas_id.empty() ? person.canvas_id
                                                                       : label_of(person));
        if (const auto [earlier, is_new] = lines.emplace(person.student, row.line); !is_new) {
            throw InputError(fmt::format("{} is on line {} too", person.student, earlier->second));
        }
        people.push_back(person);
    });
    return people;
}

Roster known_students(const History& history, const std::vector<std::string>& more) {
    std::vector<Person> people;
    std::set<std::string> others(more.begin(), more.end());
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

std::string student_in(const Person& row, const Roster& known) {
    if (auto student = loose_match_of(row, known)) {
        return *student;
    }
    throw InputError(fmt::format("there is no student '{}'", label_of(row)));
}

std::vector<std::pair<std::string, double>>
exam_attempts_in(const StudentTable& table, const Roster& known, const Rubric& rubric) {
    table.require(Column::points, "points");
    std::vector<std::pair<std::string, double>> attempts;
    for_each_row(table, [&](const CsvRow& row) {
        const std::string student = student_in(table.person(row), known);
        const std::string text = table.cell(row, Column::points);
        if (text.empty() || text == "-") {
            return;
        }
        const double points = parse_number(text).value_or(-1);
        if (points < 0 || points > rubric.exam_points) {
            throw InputError(fmt::format("the points '{}' are not a number from 0 to {:g}", text,
                                         rubric.exam_points));
        }
        attempts.emplace_back(student, round_points(points));
    });
    return attempts;
}

std::map<std::string, UnixTime> times_in(const StudentTable& table, const Roster& known,
                                         const Calendar& calendar) {
    table.require(Column::time, "time");
    std::map<std::string, UnixTime> times;
    for_each_row(table, [&](const CsvRow& row) {
        const std::string text = table.cell(row, Column::time);
        if (text.empty() || text == "-") {
            return;
        }
        const UnixTime time = parse_time(text, calendar);
        if (const auto student = loose_match_of(table.person(row), known)) {
            if (times.emplace(*student, time).first->second != time) {
                throw InputError(fmt::format("{} already has another time", *student));
            }
        }
    });
    return times;
}

} // namespace espgrade
