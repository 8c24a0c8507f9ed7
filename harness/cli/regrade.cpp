#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/standings_view.hpp"

namespace espgrade {

Exit run_regrade(const ViewOptions& opened, const RegradeOptions& options, const RunOptions& run) {
    const CourseView view(opened, CourseUse::writing);
    const AssignmentState& own = view.one();
    require_frozen_settings(own.history, own.assignment);
    if (options.apply && options.students.empty() && own.standings.frozen_at) {
        throw InputError("the ranking is final, and this would time everyone anew. Name the "
                         "students to regrade, or withdraw the freeze");
    }
    std::set<std::string> students;
    for (const std::string& text : options.students) {
        students.insert(own.row_named(text).student());
    }
    std::vector<SubmissionHistory> submissions = own.history.submissions;
    std::erase_if(submissions, [&](const SubmissionHistory& submission) {
        return submission.is_void ||
               (!students.empty() &&
                std::ranges::none_of(submission.students(), [&](const std::string& student) {
                    return students.contains(student);
                }));
    });
    const Platform platform(own.assignment, run.platform);
    require_containment(platform, own.assignment, run.platform, {view.folder}, tell);
    const RunResults run_results = carry_out(
        make_bundle(view.folder_of(own), own.history, submissions, SeriesOrder::interleaved),
        platform, own.assignment, run.cores(), tell);
    const History after = store_regrade(
        own.store, run_results, options.apply ? RegradeMode::apply : RegradeMode::preview, tell,
        [&](Store& store) {
            settle_ranks_here(*local_runner({view.folder, view.course, own.assignment, store},
                                            platform, {}, {run, tell}),
                              {}, tell);
        });
    print_result(or_no_change(options.apply
                                  ? view.changes_since()
                                  : point_changes(own.standings, own.standings_with(after))));
    tell(options.apply ? "The new results are stored, beside the old."
                       : "Nothing was stored. With --apply, the submissions are judged once more, "
                         "and those results are stored.");
    const bool judged_all = std::ranges::all_of(run_results.results, [](const auto& entry) {
        return judges_student(entry.second.verdict);
    });
    return judged_all ? Exit::done : Exit::machine;
}

} // namespace espgrade
