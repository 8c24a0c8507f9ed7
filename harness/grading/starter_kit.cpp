#include "harness/grading/starter_kit.hpp"

#include "harness/compile/cuda_dialect.hpp"
#include "harness/compile/platform.hpp"
#include "harness/course/course_file.hpp"
#include "harness/course/course_task.hpp"
#include "harness/grading/kit_tools.hpp"
#include "harness/support/embedded.hpp"
#include "harness/support/errors.hpp"
#include "harness/task/element_types.hpp"
#include "harness/task/generated_code.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* sheet_name = "ASSIGNMENT.md";

/// The machine of the latest result that counts. Before there is one, it is this machine if that
/// has the course's GPU. Otherwise only the name in course.toml is known.
Machine grading_machine(const AssignmentState& own) {
    const Setup& counting = own.standings.machines.front().setup;
    std::set<ResultId, std::greater<>> latest_first;
    for (const SubmissionHistory& submission : own.history.submissions) {
        for (const ResultSummary& result : submission.results) {
            if (result.setup == counting && result.target == info_of(own.assignment.track).target &&
                judges_student(result.verdict)) {
                latest_first.insert(result.id);
            }
        }
    }
    for (const ResultId id : latest_first) {
        // A result of Python says nothing of how C++ is compiled.
        if (Machine machine = own.store.result(id).machine;
            !machine.compiler.starts_with("Python")) {
            return machine;
        }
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

std::map<std::string, std::string> starter_kit(const AssignmentState& own, const fs::path& folder,
                                               const Notify& notify) {
    Assignment assignment = own.assignment;
    if (assignment.timing.grading_device.empty() &&
        own.standings.machines.front().yardstick_speed) {
        assignment.timing.grading_device = own.standings.machines.front().setup.device;
    }
    if (info_of(assignment.track).uses_nvcc && assignment.form().takes(Language::cpp)) {
        assignment = with_graders_dialect(assignment, grading_machine(own));
        if (!assignment.architecture && !names_architecture(assignment) &&
            !assignment.trusts_emulator) {
            notify("warning: the grading card is not known yet, so a check at home may accept code "
                   "that does not compile for it. Write the kit on the grading machine, or set "
                   "`architecture` and `standard` under [build].");
        }
    }
    std::map<std::string, std::string> files = kit_tools(assignment);
    for (const fs::path& molecule : assignment.molecule_files) {
        files.insert_or_assign(molecule.filename(), read_file(molecule, 256 * mebibyte));
    }
    const Task& task = *assignment.task;
    if (!task.is_built_in) {
        // The compiled task is the same on every track, and the first needs no device.
        const Track first = task.tracks.begin()->first;
        const Platform platform(default_assignment(first, assignment.task),
                                {.emulate = info_of(first).uses_nvcc});
        files.insert_or_assign(fs::path(carried_task_folder) / compiled_task_name,
                               platform.task_for_students());
        for (const auto& [name, text] : public_task_files(task)) {
            files.insert_or_assign(fs::path(carried_task_folder) / name, text);
        }
    }
    for (const SourceFile& file : all_skeletons(task, assignment.form())) {
        files.insert_or_assign(file.name, file.text);
    }
    const std::string interface =
        task.is_built_in ? std::string(task.file(task.header)) : interface_header(task);
    files.insert_or_assign(task.header, interface);
    if (contains(interface, narrow_float_header)) {
        files.insert_or_assign(std::string(narrow_float_header),
                               embedded_file(fmt::format("include/{}", narrow_float_header)));
    }
    files.insert_or_assign(course_file_name, public_course_text(folder, own.course, assignment));
    files.insert_or_assign(sheet_name, assignment_sheet(own.course, assignment));
    return files;
}

std::optional<std::string> solution_in_kit(const fs::path& folder) {
    const auto has = [&](const std::string& name) {
        std::error_code ignored;
        return fs::exists(folder / name, ignored);
    };
    if (!has(sheet_name) || !has(course_file_name)) {
        return std::nullopt;
    }
    const Words names = mapped(all_tracks, [](Track track) { return solution_name(track); }) +
                        Words{python_solution_name};
    const auto found = std::ranges::find_if(names, has);
    return found != names.end() ? *found : "FILE";
}

} // namespace espgrade
