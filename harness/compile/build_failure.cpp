#include "harness/compile/build_directory.hpp"

#include "harness/compile/usual_mistakes.hpp"
#include "harness/support/text.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/generated_code.hpp"
#include "harness/task/source_files.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The head of the student's own definition of the function, on one line.
std::optional<std::string> defined_signature(std::string_view source, std::string_view function) {
    const std::vector<Token> tokens = tokenize(source, Directives::whole);
    std::size_t start = 0;
    bool names_function = false;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        if (text == "{" && names_function) {
            const std::string head(tokens[start].text.begin(), text.begin());
            return join(split_words(replace_all(head, "\n", " ")), " ").substr(0, 300);
        }
        if (text == ";" || text == "{" || text == "}" || tokens[i].kind == TokenKind::directive) {
            start = i + 1;
            names_function = false;
        }
        names_function |= text == function && tokens[i + 1].text == "(";
    }
    return std::nullopt;
}

/// A type that both the interface and the student's file define, or nothing.
std::string redefined_type(std::string_view log, const Task& task) {
    for (const char* pattern :
         {R"(redefinition of 'struct (\w+)')", R"(conflicting declaration .*\b(\w+)')",
          R"re(redeclaration of type name "(\w+)")re", R"re("(\w+)" has already been)re"}) {
        const std::string name = first_group(log, pattern);
        if (!name.empty() && search_lines(interface_header(task),
                                          fmt::format(R"(^struct\b[^{{]*\b{}\b)", name).c_str())) {
            return name;
        }
    }
    return "";
}

/// Returns false if the log has no complaint about this function.
bool explain_function(std::string_view log, const Sources& sources, const Assignment& assignment,
                      const TaskFunction& function, Feedback& feedback) {
    const std::string complaints = fmt::format(
        "(undefined .*`{0}\\(|(ambiguating new|conflicting) declaration of .*{0}\\(|{0}\\(.* later "
        "'static'|cannot overload functions distinguished by return "
        "type|(linkage|redeclared).*{0})",
        function.name);
    // An error of the student's own can hide the function from the call, which comes last.
    const std::string errors = errors_of(log);
    const bool call_fails_first = errors.starts_with(call_header_name);
    // The set-up function is asked about first, so the error has to name it.
    const bool is_meant = function.name == assignment.task->function.name ||
                          search_lines(errors.substr(0, errors.find('\n')),
                                       fmt::format(R"(\b{}\b)", function.name).c_str());
    if (!(call_fails_first && is_meant) && !search_lines(log, complaints.c_str())) {
        return false;
    }
    if (const std::string both = compared_signatures(sources, function); !both.empty()) {
        feedback.add(NoteKind::cause, "wrong_signature",
                     fmt::format("{} has to be a plain host function, outside any namespace, with "
                                 "these parameters.\n{}",
                                 function.name, both));
        return true;
    }
    if (trimmed(sources[info_of(assignment.track).host_index()].text).empty()) {
        feedback.add(NoteKind::cause, "empty_file", "The file is empty. Was it saved?");
    }
    feedback.add(NoteKind::cause, assignment.task->note_code("no_function"),
                 fmt::format("The file defines no function called {}. espgrade calls\n{}",
                             function.name, function.signature));
    return true;
}

void explain_interface(std::string_view log, const Sources& sources, const Assignment& assignment,
                       Feedback& feedback) {
    const Task& task = *assignment.task;
    const TaskTrack& track = task.on(assignment.track);
    if (const std::string type = redefined_type(log, task); !type.empty()) {
        feedback.add(
            NoteKind::cause, task.note_code("redefined_type"),
            fmt::format("{} is defined for you, ahead of your file. Remove your own definition.",
                        type));
    } else if (!track.set_up ||
               !explain_function(log, sources, assignment, *track.set_up, feedback)) {
        explain_function(log, sources, assignment, track.function, feedback);
    }
}

Fault compile_error_in(const std::string& file, const ExitStatus& exit_status,
                       const Assignment& assignment) {
    Fault fault{Verdict::compile_error, fmt::format("{} does not compile.", file)};
    if (exit_status.limit) {
        // BuildDirectory::run starts the log with the limit that was in force.
        fault.message =
            "The compiler was stopped at " +
            (exit_status.limit == Limit::time
                 ? fmt::format("the time limit of {:g} s.", assignment.limits.compile.count())
                 : exit_status.output.substr(0, exit_status.output.find('\n')) + '.');
        if (exit_status.limit == Limit::files) {
            fault.feedback.add(NoteKind::cause, "large_program",
                               "An array that starts with a value is stored whole in the program. "
                               "Allocate a large one, and fill it when the program runs.");
        }
        fault.compiler_ran_out_of_time = exit_status.limit == Limit::time;
        return fault;
    }
    fault.feedback.compiler_log = errors_of(exit_status.output);
    return fault;
}

} // namespace

std::string compared_signatures(const Sources& sources, const TaskFunction& function) {
    for (const SourceFile& file : sources) {
        if (const auto signature = defined_signature(file.text, function.name)) {
            return fmt::format("wanted: {}\nyours:  {}", function.signature, *signature);
        }
    }
    return "";
}

std::string errors_of(std::string_view log) {
    constexpr std::size_t most_bytes = 8000;
    std::string all;
    std::size_t first_error = std::string::npos;
    for (const std::string_view line : split(log, '\n')) {
        if (line.starts_with("ptxas info") || contains(line, "bytes stack frame") ||
            line.starts_with("collect2:") || contains(line, "from espgrade-unit-") ||
            search_lines(line, ": (reference to|definition of) dlm?open") ||
            trimmed(line).empty()) {
            continue;
        }
        if (contains(line, "error") || contains(line, "undefined reference")) {
            first_error = std::min(first_error, all.size());
        }
        all.append(line).push_back('\n');
    }
    return all.substr(first_error == std::string::npos ? 0 : first_error, most_bytes);
}

Fault explain_build_failure(const ExitStatus& exit_status, const Sources& sources,
                            const Assignment& assignment) {
    Fault fault = compile_error_in(sources[info_of(assignment.track).host_index()].name,
                                   exit_status, assignment);
    if (!exit_status.limit) {
        explain_interface(exit_status.output, sources, assignment, fault.feedback);
        explain_usual_mistakes(exit_status.output, sources, assignment, fault.feedback);
        if (const Words further = further_sources(sources, *assignment.task, assignment.track);
            !further.empty()) {
            fault.message +=
                fmt::format(" The other source files in its folder are compiled with it: {}.",
                            join(further, ", "));
        }
    }
    return fault;
}

Fault explain_kernel_failure(const ExitStatus& exit_status, const Sources& sources,
                             const Assignment& assignment) {
    Fault fault = compile_error_in(sources.front().name, exit_status, assignment);
    if (const std::string word =
            first_group(exit_status.output, "error.*'(__global__|__device__|__shared__|threadIdx|"
                                            "blockIdx|blockDim|__syncthreads|r?sqrtf)'");
        !word.empty()) {
        fault.feedback.add(NoteKind::cause, "cuda_in_opencl",
                           fmt::format("{} is CUDA's. OpenCL has kernel, local, get_global_id(0), "
                                       "barrier(CLK_LOCAL_MEM_FENCE), and rsqrt for every type.",
                                       word));
    }
    if (contains(exit_status.output, fmt::format("'{}' file not found", assignment.task->header))) {
        fault.feedback.add(
            NoteKind::cause, "host_header",
            fmt::format("{} is C++, for the host code alone. A kernel needs no header.",
                        assignment.task->header));
    }
    return fault;
}

} // namespace espgrade
