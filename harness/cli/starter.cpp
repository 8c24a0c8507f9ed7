#include "harness/cli/course_view.hpp"
#include "harness/cli/kit_tools.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/compile/cuda_dialect.hpp"
#include "harness/course/course_file.hpp"
#include "harness/support/folders.hpp"
#include "harness/task/element_types.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The machine of the latest result that counts. Before there is one, it is this machine if that
/// has the course's GPU. Otherwise only the name in course.toml is known.
Machine grading_machine(const AssignmentState& own) {
    const Setup& counting = own.standings.machines.front().setup;
    ResultId latest = 0;
    for (const SubmissionHistory& submission : own.history.submissions) {
        for (const ResultSummary& result : submission.results) {
            if (result.setup == counting && result.target == info_of(own.assignment.track).target &&
                judges_student(result.verdict)) {
                latest = std::max(latest, result.id);
            }
        }
    }
    if (latest != 0) {
        return own.store.result(latest).machine;
    }
    const std::string& named = own.assignment.timing.grading_device;
    try {
        const Platform here(own.assignment, {});
        if (here.gpu && names_device(named, here.gpu->name)) {
            return here.machine;
        }
    } catch (const MachineError&) {
        // A built-in task's kit can be written on a machine that has no compiler.
        return {.setup = {named}};
    }
    return {.setup = {named}};
}

} // namespace

Exit run_starter(const ViewOptions& view, const fs::path& folder) {
    const CourseView shown(view);
    const AssignmentState& own = shown.one();
    Assignment assignment = own.assignment;
    if (assignment.timing.grading_device.empty() &&
        own.standings.machines.front().yardstick_speed) {
        assignment.timing.grading_device = own.standings.machines.front().setup.device;
    }
    if (info_of(assignment.track).uses_nvcc) {
        assignment = with_graders_dialect(assignment, grading_machine(own));
        if (!assignment.architecture && !names_architecture(assignment) &&
            !assignment.trusts_emulator) {
            tell("warning: the grading card is not known yet, so a check at home may accept code "
                 "that does not compile for it. Write the kit on the grading machine, or set "
                 "`architecture` and `standard` under [build].");
        }
    }
    make_empty_folder(folder);
    const DraftFolder draft(folder);
    for (const fs::path& molecule : assignment.molecule_files) {
        draft.write(molecule.filename(), read_file(molecule, 256 * mebibyte));
    }
    const Task& task = *assignment.task;
    if (!task.is_built_in) {
        // The compiled task is the same on every track, and the first needs no device.
        const Track first = task.tracks.begin()->first;
        const Platform platform(default_assignment(first, assignment.task),
                                {.emulate = info_of(first).uses_nvcc});
        draft.write(fs::path(carried_task_folder) / compiled_task_name,
                    platform.task_for_students());
        for (const auto& [name, text] : public_task_files(task)) {
            draft.write(fs::path(carried_task_folder) / name, text);
        }
    }
    for (const SourceFile& file : skeleton_sources(task, assignment.track)) {
        draft.write(file.name, file.text);
    }
    const std::string interface =
        task.is_built_in ? std::string(task.file(task.header)) : interface_header(task);
    draft.write(task.header, interface);
    if (contains(interface, narrow_float_header)) {
        draft.write(narrow_float_header,
                    embedded_file(fmt::format("include/{}", narrow_float_header)));
    }
    draft.write(course_file_name, public_course_text(view.course, shown.course, assignment));
    draft.write("ASSIGNMENT.md", assignment_sheet(shown.course, assignment));
    for (const auto& [name, text] : kit_tools(assignment)) {
        draft.write(name, text);
    }
    draft.replace_target();
    tell(fmt::format("Wrote the starter kit to {}. It holds no secret, and no solution's source.",
                     folder.string()));
    return Exit::done;
}

} // namespace espgrade
