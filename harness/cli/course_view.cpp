#include "harness/cli/course_view.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/intake/tables/csv.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/warnings.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

CourseState state_of(const ViewOptions& options) {
    Course course = course_named_by(options);
    // A folder that is no course must not get a database, so the settings are read first.
    return {
        std::move(course), open_store(options.course, tell), {options.assignment, options.device}};
}

void warn_of(const AssignmentState& own) {
    const bool has_several = own.course.has_several();
    const std::string& name = own.assignment.name;
    if (std::ranges::any_of(own.standings.rows, &Standing::is_outdated)) {
        tell(fmt::format("The task, cases, flags or limits have changed since {}; {}run "
                         "`espgrade grade`.",
                         has_several ? "the results of " + name : "these results",
                         own.standings.frozen_at ? "withdraw the freeze and " : ""));
    }
    tell_of_other_devices(own.history, own.standings, tell);
    for (const std::string& warning : stale_record_warnings(own.standings, own.assignment.rubric)) {
        tell(fmt::format("warning: {}{}", has_several ? name + ": " : "", warning));
    }
}

} // namespace

void tell_of_first_device(const History& before, const History& after,
                          const Assignment& assignment) {
    const auto has_real_verdict = [](const SubmissionHistory& submission) {
        return std::ranges::any_of(submission.results, [](const ResultSummary& result) {
            return is_real_device(result.target) && judges_student(result.verdict) &&
                   result.verdict != Verdict::missing;
        });
    };
    if (assignment.timing.grading_device.empty() && assignment.rubric.machines.empty() &&
        std::ranges::none_of(before.submissions, has_real_verdict) &&
        std::ranges::any_of(after.submissions, has_real_verdict)) {
        tell(fmt::format(
            "From now on, only results from {} earn points, as it is the first device that graded "
            "this course. To have another machine count, set `device` under [timing] in {}.",
            current_standings(after, assignment, "").devices(), assignment.file));
    }
}

Course course_named_by(const ViewOptions& options) {
    Course course = read_course(options.course);
    course.encoding = options.encoding.empty() ? course.encoding : options.encoding;
    if (!options.assignment.empty()) {
        std::ignore = course.chosen(options.assignment); // It refuses an unknown name.
    }
    for (const Assignment& assignment : course.assignments) {
        if (std::error_code ignored;
            assignment.task->is_built_in &&
            fs::exists(options.course / assignment.task_setting / task_file_name, ignored)) {
            tell(fmt::format(
                "warning: this course has the built-in task {0}. For the folder of that "
                "name, write task = \"./{0}\" in {1}",
                assignment.task_setting, assignment.file));
        }
    }
    return course;
}

CourseView::CourseView(const ViewOptions& options, CourseUse use)
    : folder(options.course), named(options.assignment),
      lock(use == CourseUse::writing ? std::optional(lock_course(folder, tell)) : std::nullopt),
      state(state_of(options)) {
    if (lock) {
        for (const AssignmentState& own : state.assignments) {
            keep_task(own.assignment, own.store, tell);
        }
    }
    throw_if_interrupted();
}

const CourseRow& CourseView::row_named(const std::string& student) const {
    return *state.row_of(state.any().row_named(student).student());
}

void CourseView::require_unrelated(const fs::path& output) const {
    for (const std::string& name : Words{course_file_name, database_file_name} +
                                       mapped(course.assignments, &Assignment::file)) {
        require_distinct(output, folder / name);
    }
}

void CourseView::warn_of_dropped(const Words& students) const {
    const History& history = state.any().history;
    for (const std::string& student : std::set(students.begin(), students.end())) {
        if (const Decision* drop = history.drop_of(history.roster.after_merges(student))) {
            tell(fmt::format(
                "warning: {} was dropped from the course, and gets no grade and no access. "
                "To bring them back, withdraw decision {}",
                student, drop->id));
        }
    }
}

void CourseView::warn() const {
    std::ranges::for_each(covered(), warn_of);
    Words warnings = state.lost_assignments();
    for (const CourseRow& row : state.totals.rows) {
        if (is_whole_course()) {
            warn_of_outcome(row, course.grades, warnings);
        }
    }
    for (const std::string& warning : warnings) {
        tell("warning: " + warning);
    }
}

} // namespace espgrade
