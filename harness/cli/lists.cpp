// roster and exam: the two lists that an instructor brings.
#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/support/text.hpp"
#include "harness/tables/imports.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_roster(const fs::path& folder, const fs::path& file) {
    CourseView view({folder});
    const std::vector<Person> people = people_in(StudentTable::read(file), view.history.roster);
    view.store.add_people(people, unix_now());
    const History history = view.store.history();
    print_result(fmt::format("Read {}, {} of them new.\n", counted(people.size(), "student"),
                             history.roster.people().size() - view.history.roster.people().size()));
    std::set<std::string> strangers;
    for (const SubmissionHistory& submission : history.submissions) {
        if (!history.roster.people().contains(submission.student) &&
            strangers.insert(submission.student).second) {
            tell(fmt::format(
                "unmatched {}: has handed in, but is not exactly one student of the roster",
                submission.student));
        }
    }
    return Exit::done;
}

Exit run_exam(const fs::path& folder, const fs::path& file) {
    CourseView view({folder});
    const auto attempts = exam_attempts_in(StudentTable::read(file), known_students(view.history),
                                           view.course.rubric);
    view.store.add_exam_attempts(attempts, unix_now());
    print_result(fmt::format("Read {}.\n", counted(attempts.size(), "exam result")));
    for (const auto& [student, points] : attempts) {
        if (const auto earlier = view.history.exams.find(student);
            earlier != view.history.exams.end() && earlier->second.back() != points) {
            tell(fmt::format("{}: {:g} points replace {:g}{}", student, points,
                             earlier->second.back(),
                             std::ranges::count(earlier->second, points) > 0
                                 ? ". An older attempt had them too; if this is that file, read "
                                   "the resit's again"
                                 : ""));
        }
        if (view.history.roster.person(student).completion == Completion::colloquium) {
            tell(student + " finishes by colloquium, so their exam does not count");
        }
    }
    return Exit::done;
}

} // namespace espgrade
