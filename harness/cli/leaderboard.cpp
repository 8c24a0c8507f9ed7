#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "leaderboard/views/standings_view.hpp"

namespace espgrade {

Exit run_leaderboard(const ViewOptions& shown, TableFormat format) {
    const CourseView view(shown);
    if (view.is_whole_course()) {
        const auto render = format == TableFormat::table ? totals_table
                            : format == TableFormat::csv ? totals_csv
                                                         : totals_json;
        print_result(render(view.state.totals));
    } else {
        const AssignmentState& own = view.one();
        print_result(format == TableFormat::table ? standings_table(own.standings)
                     : format == TableFormat::csv
                         ? standings_csv(own.standings)
                         : standings_json(own.standings, own.assignment.name));
    }
    view.warn();
    return Exit::done;
}

} // namespace espgrade
