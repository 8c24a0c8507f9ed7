// pack, work and import: the three steps of grading on another machine.
#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {

Exit run_pack(const ViewOptions& opened, const PackOptions& options) {
    const CourseView view(opened);
    const AssignmentState& own = view.one();
    const Assignment& assignment = own.assignment;
    const Machine machine = machine_at(destination_for(assignment, options.machine, false),
                                       settings_digest(assignment), own.history);
    std::vector<SubmissionHistory> submissions = pending_on(machine, own.history);
    if (submissions.empty()) {
        submissions = members_of(
            unsettled_with_whole_field(standings_in(machine.setup, own.history, assignment.rubric),
                                       drift_limit(assignment)),
            own.history);
    }
    if (submissions.empty()) {
        tell("Nothing is left for the other machine to do, so no bundle was written.");
        return Exit::done;
    }
    view.require_unrelated(options.output);
    write_bundle(options.output, make_bundle(view.folder_of(own), own.history, submissions,
                                             SeriesOrder::interleaved));
    tell(fmt::format("Packed {}, with the course's secret seed. On the other machine: espgrade "
                     "work {} --output result.json",
                     counted(submissions.size(), "submission"),
                     options.output.filename().string()));
    return Exit::done;
}

Exit run_work(const WorkOptions& options, const RunOptions& run) {
    const Bundle bundle = read_bundle(options.bundle);
    require_distinct(options.output, options.bundle);
    require_writable(options.output);
    const Assignment assignment = assignment_of(bundle);
    const Platform platform(assignment, run.platform);
    require_containment(platform, assignment, run.platform, {options.bundle}, tell);
    const RunResults all =
        carry_out(bundle, platform, assignment, run.cores(), tell, [&](const RunResults& one) {
            if (bundle.has_file_for_each_job) {
                write_run_results(
                    fs::path(options.output)
                        .replace_extension(fmt::format("{}.json", one.results.begin()->first)),
                    one, bundle);
            }
        });
    if (!bundle.has_file_for_each_job) {
        write_run_results(options.output, all, bundle);
    }
    return Exit::done;
}

Exit run_import(const ViewOptions& opened, const std::vector<fs::path>& files) {
    const CourseView view(opened, CourseUse::writing);
    // The submissions that a file speaks of say which assignment it is for.
    const auto assignment_of_file = [&](const fs::path& file) -> const AssignmentState& {
        const AssignmentState* own =
            view.is_whole_course()
                ? view.state.numbered(view.state.store.assignment_of(some_submission_in(file)))
                : nullptr;
        return own != nullptr ? *own : view.covered().front();
    };
    for (const fs::path& file : files) {
        // So that a bad one stops it before any is stored.
        read_run_results(file, view.folder_of(assignment_of_file(file)));
    }
    bool has_errors = false;
    for (const fs::path& file : files) {
        const AssignmentState& own = assignment_of_file(file);
        const History history = own.store.history();
        RunResults run_results = read_run_results(file, view.folder_of(own));
        run_results.source = decode_name(file.filename().string());
        if (!own.store.add_run_results(with_retimings_apart(run_results, history), unix_now())) {
            tell(file.string() + " was imported before.");
            continue;
        }
        tell(fmt::format("{}: {}.", file.string(), counted(run_results.results.size(), "result")));
        for (const auto& [id, result] : run_results.results) {
            if (!judges_student(result.verdict)) {
                tell(fmt::format("submission {}: {}", id, result.message));
                has_errors = true;
            }
        }
    }
    const CourseState after(view.course, view.state.store);
    print_result(point_changes(view.state, after));
    for (const AssignmentState& own : view.covered()) {
        tell_of_first_device(own.history, after.chosen(own.assignment.name).history,
                             own.assignment);
    }
    tell("`espgrade pack` says whether anything is left to do.");
    return has_errors ? Exit::machine : Exit::done;
}

} // namespace espgrade
