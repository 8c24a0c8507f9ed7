#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "leaderboard/views/standings_view.hpp"

namespace espgrade {

Exit run_leaderboard(const ViewOptions& view, TableFormat format) {
    const auto render = format == TableFormat::table ? standings_table
                        : format == TableFormat::csv ? standings_csv
                                                     : standings_json;
    const CourseView shown(view);
    print_result(render(shown.standings));
    shown.warn();
    return Exit::done;
}

} // namespace espgrade
