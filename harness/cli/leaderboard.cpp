#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "leaderboard/views/standings_view.hpp"

namespace espgrade {

Exit run_leaderboard(const ViewOptions& view, TableFormat format) {
    const auto render = format == TableFormat::table ? standings_table
                        : format == TableFormat::csv ? standings_csv
                                                     : standings_json;
    print_result(render(CourseView(view).standings));
    return Exit::done;
}

} // namespace espgrade
