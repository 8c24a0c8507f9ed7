#include "harness/cli/course_view.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/standings_view.hpp"
#include "leaderboard/views/warnings.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

Course read_named_course(const ViewOptions& options) {
    Course course = read_course(options.course);
    course.encoding = options.encoding.empty() ? course.encoding : options.encoding;
    if (std::error_code ignored;
        course.assignment.task->is_built_in &&
        fs::exists(options.course / course.assignment.task_setting / task_file_name, ignored)) {
        tell(fmt::format("warning: this course has the built-in task {0}. For the folder of that "
                         "name, write task = \"./{0}\" in course.toml",
                         course.assignment.task_setting));
    }
    return course;
}

History converted_history(Store& store, const Course& course) {
    store.convert_old_freeze(course.assignment.rubric);
    return store.history();
}

} // namespace

void tell_of_other_devices(const History& history, const Standings& standings) {
    std::set<std::string> others = devices_in(history);
    for (const GradingMachine& grading_machine : standings.machines) {
        others.erase(grading_machine.setup.device);
    }
    if (!others.empty()) {
        tell(fmt::format("These points go by {}. There are also timings from: {}. --device shows "
                         "them, and `device` under [timing] makes them count.",
                         standings.devices(), fmt::join(others, "; ")));
    }
}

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
        tell(fmt::format("From now on, points go by results on {}, as it graded first. To have "
                         "another machine count, set `device` under [timing] in course.toml.",
                         current_standings(after, assignment, "").devices()));
    }
}

Course course_named_by(const ViewOptions& options) {
    Course course = read_named_course(options);
    if (std::error_code ignored; fs::exists(options.course / database_file_name, ignored)) {
        open_store(options.course, tell).convert_old_freeze(course.assignment.rubric);
    }
    return course;
}

CourseView::CourseView(const ViewOptions& options, CourseUse use)
    : folder(options.course),
      lock(use == CourseUse::writing ? std::optional(lock_course(folder, tell)) : std::nullopt),
      course(read_named_course(options)), store(open_store(folder, tell)),
      history(converted_history(store, course)),
      standings(current_standings(history, course.assignment, options.device)) {
    if (lock) {
        keep_task(course.assignment, store, tell);
    }
    throw_if_interrupted();
}

const Standing& CourseView::row_of(const std::string& student) const {
    return row_named(student, history, standings);
}

void CourseView::require_unrelated(const fs::path& output) const {
    for (const char* name : {course_file_name, database_file_name}) {
        require_distinct(output, folder / name);
    }
}

void CourseView::warn_of_dropped(const Words& students) const {
    for (const std::string& student : std::set(students.begin(), students.end())) {
        if (const Decision* drop = history.drop_of(history.roster.after_merges(student))) {
            tell(fmt::format(
                "warning: {} was dropped from the course, and gets no grade and no access. "
                "To bring them back, withdraw decision {}",
                student, drop->id));
        }
    }
}

void CourseView::print_point_changes(const History& after) const {
    print_result(point_changes(standings, current_standings(after, course.assignment, "")));
}

void CourseView::warn() const {
    if (std::ranges::any_of(standings.rows, &Standing::is_outdated)) {
        tell(fmt::format("The task, cases, flags or limits have changed since these results; {}run "
                         "`espgrade grade`.",
                         standings.frozen_at ? "withdraw the freeze and " : ""));
    }
    tell_of_other_devices(history, standings);
    for (const std::string& warning : stale_record_warnings(standings, course.assignment.rubric)) {
        tell("warning: " + warning);
    }
}

} // namespace espgrade
