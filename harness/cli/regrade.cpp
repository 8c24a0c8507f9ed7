#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/standings_view.hpp"

namespace espgrade {

Exit run_regrade(const fs::path& folder, const RegradeOptions& options, const RunOptions& run) {
    CourseView view({folder}, CourseUse::writing);
    require_frozen_settings(view.history, view.course.assignment);
    if (options.apply && options.students.empty() && view.standings.frozen_at) {
        throw InputError("the ranking is final, and this would time everyone anew. Name the "
                         "students to regrade, or withdraw the freeze");
    }
    std::set<std::string> students;
    for (const std::string& text : options.students) {
        students.insert(view.row_of(text).student());
    }
    std::vector<SubmissionHistory> submissions = view.history.submissions;
    std::erase_if(submissions, [&](const SubmissionHistory& submission) {
        return submission.is_void ||
               (!students.empty() &&
                std::ranges::none_of(submission.students(), [&](const std::string& student) {
                    return students.contains(student);
                }));
    });
    const Platform platform(view.course.assignment, run.platform);
    require_containment(platform, view.course.assignment, run.platform, {folder}, tell);
    const RunResults run_results =
        carry_out(make_bundle({folder, view.course, view.store}, view.history, submissions,
                              SeriesOrder::interleaved),
                  platform, view.course.assignment, run.cores(), tell);
    const History after = store_regrade(
        folder, run_results, options.apply ? RegradeMode::apply : RegradeMode::preview, tell,
        [&](Store& store) {
            settle_ranks_here(
                *local_runner({folder, view.course, store}, platform, {}, {run, tell}), view.course,
                {}, tell);
        });
    print_result(
        changes_text(view.standings, current_standings(after, view.course.assignment, "")));
    tell(options.apply ? "The new results are stored, beside the old."
                       : "Nothing was stored. --apply judges them once more, and stores that.");
    const bool judged_all = std::ranges::all_of(run_results.results, [](const auto& entry) {
        return judges_student(entry.second.verdict);
    });
    return judged_all ? Exit::done : Exit::machine;
}

} // namespace espgrade
