#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/sources.hpp"
#include "harness/judge/problem_cache.hpp"
#include "harness/support/embedded.hpp"
#include "harness/task/element_types.hpp"
#include "harness/task/generated_code.hpp"
#include "harness/task/opencl_interface.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool is_compared(const Problem& problem, std::size_t b) {
    return !problem.expected[b].empty() && !problem.test_case.buffers[b].type.is_structure();
}

/// What main.cpp needs to know of the case.
std::string case_header(const Problem& problem) {
    std::string rows;
    for (std::size_t b = 0; b < problem.test_case.buffers.size(); ++b) {
        const CaseBuffer& buffer = problem.test_case.buffers[b];
        rows += fmt::format(
            "    {{\"{}\", {}, {}, read_number<{}>, {}, {}, {}, {}, {:#x}}},\n", buffer.name,
            buffer.numbers(), buffer.type.bytes,
            number_type_name(buffer.type.is_structure() ? NumberFormat::uint8 : buffer.type.format),
            buffer.has_input(), is_compared(problem, b), buffer.role == BufferRole::returned,
            buffer.is_on_host(), problem.blank_word(b));
    }
    return fmt::format("const double numbers[] = {{{:#}}};\nconst Buffer buffers[] = "
                       "{{\n{}}};\nconst bool is_judged_in_code = {};\n",
                       fmt::join(problem.test_case.numbers, ", "), rows, problem.check != nullptr);
}

} // namespace

Exit run_case(const CheckOptions& options, const fs::path& folder) {
    if (language_of(options.file) == Language::python) {
        throw InputError("`case` writes a main program for C++. To run one case of a Python file, "
                         "use `espgrade check FILE --case NAME`, which shows what it prints");
    }
    const Assignment assignment = assignment_for(options, track_of_solution(options.file));
    const Task& task = *assignment.task;
    const Case test_case = case_named(assignment, options.only_case);
    make_empty_folder(folder);
    const DraftFolder draft(folder);
    const Platform platform(assignment, {.emulate = info_of(assignment.track).uses_nvcc});
    ProblemCache problems(platform, assignment);
    // A large case's answer would take the processor minutes.
    const Problem problem =
        test_case.is_small ? *problems.solved(test_case) : problems.inputs_alone(test_case);
    for (std::size_t b = 0; b < test_case.buffers.size(); ++b) {
        const CaseBuffer& buffer = test_case.buffers[b];
        if (buffer.has_input()) {
            draft.write(buffer.name + ".input", as_text(problem.inputs[b]));
        }
        if (is_compared(problem, b)) {
            draft.write(buffer.name + ".expected", as_text(problem.expected[b]));
        }
    }
    std::string header = case_header(problem);
    if (info_of(assignment.track).has_host_file()) {
        header += fmt::format("#define ESPGRADE_OPENCL_OPTIONS R\"options({})options\"\n",
                              opencl_build_options(task, assignment.flags, test_case.macros,
                                                   read_sources(options.file).front().text));
    }
    draft.write("espgrade_case.h", header);
    draft.write(call_header_name,
                generated_headers(task, assignment.track).at(call_header_name) + test_case.macros);
    draft.write(narrow_float_header, embedded_file(fmt::format("include/{}", narrow_float_header)));
    draft.write("main.cpp", embedded_file("student/main.cpp"));
    draft.replace_target();
    tell(fmt::format("Wrote case {} ({}) to {}.", test_case.name, test_case.description,
                     folder.string()));
    return Exit::done;
}

} // namespace espgrade
