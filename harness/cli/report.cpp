#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/review.hpp"
#include "leaderboard/views/history_view.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/result_view.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_report(const ViewOptions& shown, const ReportOptions& options) {
    CourseView view(shown);
    view.require_unrelated(options.html);
    const Standing& row = view.row_of(options.student);
    PageContext context = student_context(row, view.standings, view.course.rubric, view.history,
                                          submissions_by_student(view.history)[row.student()]);
    const ResultLookup results = view.results_for(Reader::staff);
    context.later_failure = results.later_failure_of(row);
    Result result = results.of(row);
    auto flags = review_flags(view.store, view.history);
    for (const Note& flag : flags[row.student()]) {
        result.feedback.add(flag);
    }
    print_result(fmt::format("{}\n\n{}\n{}\n{}", printable(context.title),
                             points_text(context.points), context.history,
                             result_text(result, stdout_colour())));
    if (const std::optional<LaterFailure>& later = context.later_failure) {
        print_result(
            fmt::format("\n{}:\n{}", later->heading, result_text(later->result, stdout_colour())));
    }
    if (!options.html.empty()) {
        write_output(options.html, result_page(result, context));
    }
    view.warn();
    return Exit::done;
}

} // namespace espgrade
