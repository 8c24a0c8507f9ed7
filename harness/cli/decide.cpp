// The commands that add one decision each, and the one that lists them.
#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/views/decisions_view.hpp"
#include "leaderboard/views/standings_view.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Judges the submission again at once, if this machine is one whose results count.
void judge_waived(const CourseView& view, const AssignmentState& own) {
    const RunOptions run;
    const Platform platform(own.assignment, run.platform);
    if (std::ranges::find(own.standings.machines, platform.machine.setup, &GradingMachine::setup) ==
        own.standings.machines.end()) {
        tell("Run `espgrade grade` on the grading machine, to judge it again.");
        return;
    }
    require_containment(platform, own.assignment, run.platform, {view.folder}, tell);
    judge_here(platform, view.folder_of(own), own.store.history(), run, tell);
}

} // namespace

Exit run_decide(const ViewOptions& opened, DecisionRequest request) {
    const CourseView view(opened, CourseUse::writing);
    request.assignment = opened.assignment;
    const CheckedDecision checked = check_decision(request, view.state, tell);
    const Store& store = view.state.store;
    print_result(fmt::format("Decision {}: {}.\n", store_decision(checked, store, store.author()),
                             checked.description));
    if (request.kind == DecisionKind::waive) {
        judge_waived(view, checked.own);
    }
    const CourseState after(view.course, store);
    print_result(or_no_change(point_changes(view.state, after)));
    if (const std::string ended =
            request.kind == DecisionKind::withdraw ? ended_access_text(view.state, after) : "";
        !ended.empty()) {
        tell(ended);
    }
    return Exit::done;
}

Exit run_decisions(const ViewOptions& opened) {
    const CourseView view(opened);
    const std::string text = decisions_text(listed_decisions(view.state, view.named));
    print_result(text.empty() ? "No decision has been made.\n" : text);
    return Exit::done;
}

} // namespace espgrade
