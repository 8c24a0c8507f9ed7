// roster and exam: the two lists that an instructor brings.
#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

std::string source_name(const fs::path& file) { return decode_name(file.filename().string()); }

/// Reading the same list again stores nothing, so that one withdrawal takes it back.
bool was_read(const fs::path& file, ImportKind kind, const History& history,
              AssignmentId assignment = whole_course) {
    return std::ranges::any_of(history.imports, [&](const Import& import) {
        return import.kind == kind && import.source == source_name(file) && !import.is_withdrawn &&
               import.assignment == assignment;
    });
}

/// A blank cell is an exam that was not sat this time, and takes back no earlier one.
void warn_of_kept_exams(const std::vector<std::string>& without_points, const History& history) {
    Words kept;
    std::ranges::copy_if(without_points, std::back_inserter(kept), [&](const std::string& student) {
        return history.exams.contains(history.roster.after_merges(student));
    });
    if (!kept.empty()) {
        tell(fmt::format(
            "warning: some rows have no points, so those students keep their earlier exam points "
            "({:.200}). To take one back, withdraw its import; `espgrade decisions` lists them.",
            join(kept, ", ")));
    }
}

} // namespace

Exit run_roster(const ViewOptions& opened, const fs::path& file) {
    const CourseView view(opened, CourseUse::writing);
    // Its teams hold for the whole course, unless the command line names an assignment.
    Store& store = view.named.empty() ? view.state.store : view.one().store;
    const History before = store.history();
    const std::vector<Person> people =
        people_in(StudentTable::read(file, view.course.encoding), before.roster, tell);
    if (would_change(before.roster, people) ||
        !was_read(file, ImportKind::roster, before, store.assignment())) {
        store.add_people(people, source_name(file), unix_now(), store.assignment());
    }
    const CourseState after(view.course, store);
    const Roster& roster = after.any().history.roster;
    print_result(fmt::format("Read {}, {} of them new.\n", counted(people.size(), "student"),
                             roster.people().size() - before.roster.people().size()));
    std::set<std::string> teams;
    for (const Person& person : people) {
        teams.insert(team_key(person.team_name()));
    }
    if (teams.erase(""); !teams.empty()) {
        print_result(fmt::format("They form {}{}. A hand-in of one member counts for all.\n",
                                 counted(teams.size(), "team"),
                                 view.named.empty() ? "" : " for " + view.named));
    }
    std::set<std::string> strangers;
    for (const AssignmentState& own : after.assignments) {
        for (const SubmissionHistory& submission : own.history.submissions) {
            if (roster.is_stranger(submission.student) && submission.problem.empty() &&
                strangers.insert(submission.student).second) {
                tell(fmt::format(
                    "unmatched {}: has handed in, but is not exactly one student of the roster",
                    submission.student));
            }
        }
    }
    Words students;
    std::ranges::transform(people, std::back_inserter(students), &Person::student);
    view.warn_of_dropped(students);
    print_result(point_changes(view.state, after));
    return Exit::done;
}

Exit run_exam(const ViewOptions& opened, const fs::path& file) {
    const CourseView view(opened, CourseUse::writing);
    if (view.course.grades.exam_points == 0) {
        throw InputError("the course has no exam; set `points` under [exam] in course.toml");
    }
    const History& history = view.state.any().history;
    const StudentTable table = StudentTable::read(file, view.course.encoding);
    const Roster known = known_students(history);
    std::vector<ExamAttempt> attempts =
        exam_attempts_in(table, known, view.course.grades.exam_points, tell);
    Words students = without_points_in(table, known);
    warn_of_kept_exams(students, history);
    std::map<std::string, double> news;
    for (ExamAttempt& attempt : attempts) {
        attempt.known_as = history.roster.known_as(attempt.student, attempt.known_as);
        news[attempt.student] = attempt.points;
        students.push_back(attempt.student);
    }
    std::erase_if(news, [&](const auto& attempt) {
        const auto earlier = history.exams.find(known.after_merges(attempt.first));
        return earlier != history.exams.end() && earlier->second.back() == attempt.second;
    });
    if (!news.empty() || (!attempts.empty() && !was_read(file, ImportKind::exam, history))) {
        view.state.store.add_exam_attempts(attempts, source_name(file), unix_now());
    }
    print_result(fmt::format("Read {}.\n", counted(attempts.size(), "exam result")));
    for (const auto& [student, points, known_as] : attempts) {
        if (const auto earlier = history.exams.find(known.after_merges(student));
            earlier != history.exams.end() && earlier->second.back() != points) {
            tell(fmt::format("{}: {:g} points replace {:g}{}", student, points,
                             earlier->second.back(),
                             std::ranges::count(earlier->second, points) > 0
                                 ? ". An older attempt had the same points; if you have read its "
                                   "file again by mistake, read the resit's file once more"
                                 : ""));
        }
        if (history.roster.person(student).completion == Completion::colloquium) {
            tell(student + " finishes by colloquium, so their exam does not count");
        }
    }
    view.warn_of_dropped(students);
    print_result(view.changes_since());
    return Exit::done;
}

} // namespace espgrade
