#include "harness/grading/course_state.hpp"

#include "harness/course/course_file.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/support/errors.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

void share_unlisted_students(std::span<History> histories) {
    std::set<std::string> students;
    for (const History& history : histories) {
        students.merge(unlisted_students(history));
    }
    for (History& history : histories) {
        history.known_elsewhere = students;
    }
}

/// An assignment's own line needs these two facts of the course's.
void hand_down(const CourseTotals& totals, std::span<AssignmentState> assignments) {
    for (const CourseRow& row : totals.rows) {

        for (std::size_t i = 0; i < assignments.size(); ++i) {
            std::vector<Standing>& rows = assignments[i].standings.rows;
            Standing& own = rows[static_cast<std::size_t>(row.work[i] - rows.data())];
            own.slip_days_left = row.slip_days_left;
            own.passes = row.has_passed();
        }
    }
}

} // namespace

const Standing* AssignmentState::row_of(const std::string& student) const {
    const auto found = std::ranges::find(standings.rows, student, &Standing::student);
    return found != standings.rows.end() ? &*found : nullptr;
}

const Standing& AssignmentState::row_named(const std::string& typed) const {
    return espgrade::row_named(typed, history, standings);
}

std::span<const SubmissionHistory* const>
AssignmentState::submissions_of(const std::string& student) const {
    const auto found = submissions.find(student);
    return found != submissions.end() ? std::span(found->second)
                                      : std::span<const SubmissionHistory* const>();
}

Standings AssignmentState::standings_with(const History& other) const {
    return current_standings(other, assignment, "", earlier_slip_days);
}

CourseState::CourseState(Course settings, const Store& opened, const DeviceChoice& choice)
    : course(std::move(settings)), store(opened.of_whole_course()) {
    const std::vector<Store> stores = mapped<Store>(
        course.assignments, [&](const Assignment& one) { return store_of(one, course, store); });
    std::vector<History> histories = store.histories_of(stores);
    if (course.has_several()) {
        share_unlisted_students(histories);
    }

    assignments.reserve(stores.size());
    std::vector<CountedAssignment> counted;
    SlipLedger spent;
    for (std::size_t i = 0; i < stores.size(); ++i) {
        const Assignment& assignment = course.assignments[i];
        AssignmentState& state = assignments.emplace_back(
            AssignmentState{course, assignment, stores[i], std::move(histories[i]), spent});
        const bool has_own_device =
            !choice.device.empty() && &course.chosen(choice.assignment) == &assignment;
        state.standings = current_standings(state.history, assignment,
                                            has_own_device ? choice.device : "", spent);
        state.submissions = state.history.by_student();
        add_spent_days(state.standings, assignment.rubric, spent);
        counted.push_back(
            {assignment.name, assignment.title, &assignment.rubric, &state.standings});
    }
    totals = course_totals(std::move(counted), course.grades, any().history);
    hand_down(totals, assignments);
}

const AssignmentState& CourseState::chosen(std::string_view name) const {
    return assignments[static_cast<std::size_t>(&course.chosen(name) - course.assignments.data())];
}

const AssignmentState& CourseState::with_submission(SubmissionId submission,
                                                    const std::string& name) const {
    for (const AssignmentState& own : covered_by(name)) {
        if (own.history.submission(submission) != nullptr) {
            return own;
        }
    }
    throw InputError(
        fmt::format("there is no submission {}{}; `espgrade report STUDENT` lists theirs",
                    submission, name.empty() ? "" : " in " + name));
}

const AssignmentState* CourseState::numbered(AssignmentId number) const {
    const auto found = std::ranges::find(
        assignments, number, [](const AssignmentState& one) { return one.store.assignment(); });
    return found != assignments.end() ? &*found : nullptr;
}

const CourseRow* CourseState::row_of(const std::string& student) const {
    const auto found = std::ranges::find(totals.rows, student, &CourseRow::student);
    return found != totals.rows.end() ? &*found : nullptr;
}

Words CourseState::lost_assignments() const {
    Words sentences;
    for (const auto& [number, name] : store.assignments_with_work()) {
        if (numbered(number) == nullptr) {
            sentences.push_back(fmt::format(
                "the work that is stored for {0} counts for nothing, as there is no {1}/{0}.toml. "
                "Bring that file back; with weight = 0 in it, the work stays out of the totals",
                name, assignments_folder_name));
        }
    }
    return sentences;
}

SlipLedger slip_days_before(const Assignment& assignment, const Course& course,
                            const Store& store) {
    if (assignment.rubric.late.slip_days == 0 ||
        assignment.name == course.assignments.front().name) {
        return {};
    }
    return CourseState(course, store).chosen(assignment.name).earlier_slip_days;
}

} // namespace espgrade
