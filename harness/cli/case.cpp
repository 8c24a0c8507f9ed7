#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/sources.hpp"
#include "harness/judge/problem_cache.hpp"
#include "harness/support/embedded.hpp"
#include "harness/task/generated_code.hpp"
#include "harness/task/opencl_interface.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// What main.cpp needs to know of the case.
std::string case_header(const Problem& problem) {
    std::string rows;
    for (std::size_t b = 0; b < problem.recipe.buffers.size(); ++b) {
        const CaseBuffer& buffer = problem.recipe.buffers[b];
        rows +=
            fmt::format("    {{\"{}\", {}, {}, {}, {}, {}, {}, {:#x}}},\n", buffer.name,
                        buffer.elements(), buffer.type.bytes, buffer.type.kind == ElementKind::real,
                        buffer.has_input(), buffer.is_output() && problem.recipe.is_small,
                        buffer.role == BufferRole::returned, problem.blank_word(b));
    }
    return fmt::format("const double numbers[] = {{{:#}}};\nconst Buffer buffers[] = {{\n{}}};\n",
                       fmt::join(problem.recipe.numbers, ", "), rows);
}

} // namespace

Exit run_case(const CheckOptions& options, const fs::path& folder) {
    const Course course = course_for(options, track_of_solution(options.file));
    const Task& task = *course.task;
    const Case recipe = case_named(course, options.only_case);
    make_empty_folder(folder);
    const DraftFolder draft(folder);
    const Platform platform(course, {.emulate = course.track == Track::cuda});
    ProblemCache problems(platform, course);
    // A large case's answer would take the processor minutes.
    const Problem problem =
        recipe.is_small ? *problems.solved(recipe) : problems.inputs_alone(recipe);
    for (std::size_t b = 0; b < recipe.buffers.size(); ++b) {
        const CaseBuffer& buffer = recipe.buffers[b];
        if (buffer.has_input()) {
            draft.write(buffer.name + ".input", as_text(problem.inputs[b]));
        }
        if (buffer.is_output() && recipe.is_small) {
            draft.write(buffer.name + ".expected", as_text(problem.expected[b]));
        }
    }
    std::string header = case_header(problem);
    if (course.track == Track::opencl) {
        header += fmt::format("#define ESPGRADE_OPENCL_OPTIONS R\"options({})options\"\n",
                              opencl_build_options(task, course.flags, recipe.macros,
                                                   read_sources(options.file).front().text));
    }
    draft.write("espgrade_case.h", header);
    draft.write(call_header_name,
                generated_headers(task, course.track).at(call_header_name) + recipe.macros);
    draft.write("main.cpp", embedded_file("student/main.cpp"));
    draft.replace_target();
    tell(
        fmt::format("Wrote case {} ({}) to {}.", recipe.name, recipe.description, folder.string()));
    return Exit::done;
}

} // namespace espgrade
