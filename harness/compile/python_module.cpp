#include "harness/compile/python_module.hpp"

#include "harness/compile/forbidden_code.hpp"
#include "harness/compile/platform.hpp"
#include "harness/support/pasted_code.hpp"
#include "harness/support/python_tokens.hpp"

#include <fmt/core.h>

#include <ranges>

namespace espgrade {
namespace {

/// Stored sources are UTF-8, whichever encoding one of their first two lines names.
std::string without_encoding_comment(std::string text) {
    std::size_t start = 0;
    for (int line = 0; line < 2 && start < text.size(); ++line) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        if (search_lines(std::string_view(text).substr(start, end - start),
                         R"(^\s*#.*coding[:=])")) {
            text.replace(start, end - start, end - start, '#');
        }
        start = end + 1;
    }
    return text;
}

/// Puts a #line mark before each string of CUDA C++, so that the compiler, the sanitizer and the
/// profiler name the lines of kernel.py. Python joins strings that stand side by side.
std::string with_line_marks(std::string_view source) {
    std::string text;
    const char* copied = source.begin();
    std::ptrdiff_t line = 1;
    TokenKind previous = TokenKind::symbol;
    for (const Token& token : tokenize_python(source)) {
        const std::size_t quote = token.text.find_first_of("'\"");
        if (std::exchange(previous, token.kind) != TokenKind::literal && holds_cuda_code(token) &&
            contains(token.text, "\n") &&
            !contains(ascii_lower(token.text.substr(0, quote)), "b")) {
            line += std::count(copied, token.text.begin(), '\n');
            // A backslash after the opening marks drops the string's first line end.
            const bool skips_line = token.text.substr(quote + 3).starts_with("\\\n") &&
                                    !contains(ascii_lower(token.text.substr(0, quote)), "r");
            text.append(copied, token.text.begin());
            text += fmt::format(R"('\n#line {} "{}"\n' )", line + (skips_line ? 1 : 0),
                                python_solution_name);
            copied = token.text.begin();
        }
    }
    return text.append(copied, source.end());
}

std::optional<Fault> syntax_error(const BuildOrder& order, const std::string& code) {
    const Platform& platform = order.platform;
    const ScratchFolder scratch(platform.runtime.work_folder());
    write_file(scratch.path() / python_solution_name, code);
    // The isolated mode keeps the student's file from standing in for a module.
    const ExitStatus exit_status =
        platform.sandbox.run({.command = {platform.python().interpreter, "-I", "-S", "-X", "utf8",
                                          "-W", "ignore", "-m", "py_compile", python_solution_name},
                              .scratch = scratch.path()},
                             order.assignment.limits.compile);
    if (exit_status.succeeded()) {
        return std::nullopt;
    }
    const std::string& name = order.sources.front().name;
    if (exit_status.limit) {
        return Fault{Verdict::compile_error,
                     fmt::format("Python could not read {} within {}.", name,
                                 describe_limit(*exit_status.limit, ResourceLimits())),
                     {},
                     exit_status.limit == Limit::time};
    }
    const std::string error = first_group(
        exit_status.output, R"(^(?:Sorry: )?(\w*Error:.*?)(?: \(kernel\.py, line \d+\))?$)");
    if (error.empty() || exit_status.output.starts_with("Traceback")) {
        throw MachineError(fmt::format("Python does not run in the sandbox: {:.600}",
                                       trimmed(exit_status.output)));
    }
    const int line = first_number(exit_status.output, R"(kernel\.py"?, line (\d{1,9}))");
    Fault fault{Verdict::compile_error, fmt::format("{} does not compile.", name)};
    fault.feedback.compiler_log = fmt::format("{}:{}: error: {}\n", name, std::max(line, 1), error);
    // Python quotes the line, with a mark under the mistake.
    for (const std::string_view quoted : split(exit_status.output, '\n')) {
        fault.feedback.compiler_log += quoted.starts_with("    ") ? std::string(quoted) + '\n' : "";
    }
    return fault;
}

bool is_in_module(std::string_view module, const std::string& name) {
    return module == name || module.starts_with(name + '.');
}

/// An import inside a function or an `if` may never run. espgrade_host.py refuses it if it does.
std::optional<Fault> forbidden_in_python(const BuildOrder& order, std::string_view code) {
    const std::string& file = order.sources.front().name;
    for (const std::string& name : order.assignment.task->forbidden) {
        for (const PythonImport& import : python_imports(code)) {
            if (!import.is_nested && is_in_module(import.module, name)) {
                return forbidden_fault(file, name,
                                       fmt::format("{}:{} imports {}. Remove that line, and write "
                                                   "this step yourself.",
                                                   file, import.line, import.module));
            }
        }
        for (const Token& token : tokenize_python(code)) {
            const std::string_view cuda = holds_cuda_code(token) ? token.text : "";
            // Without its opening marks, the string reads as C++.
            const std::size_t start = std::min(cuda.find_first_of("#\n"), cuda.size());
            for (const Include& include : includes_in(cuda.substr(start))) {
                if (falls_under(include.name, name)) {
                    return forbidden_fault(
                        file, name,
                        fmt::format("{}:{} includes {}. Remove that line, and write this step "
                                    "yourself.",
                                    file, 1 + std::count(code.begin(), include.name.begin(), '\n'),
                                    include.name));
                }
            }
        }
    }
    return std::nullopt;
}

/// Notes that the file uses the library, if it does. Returns a fault if that needs a missing GPU.
std::optional<Fault> take_library(const PythonLibrary& library,
                                  const std::vector<PythonImport>& imports, const BuildOrder& order,
                                  PythonCode& code) {
    const Platform& platform = order.platform;
    bool is_named = false;
    bool is_required = false;
    for (const PythonImport& import : imports) {
        is_named |= import.package() == library.module;
        is_required |= import.package() == library.module && !import.is_nested;
    }
    if (is_required && library.always_needs_gpu && !platform.backend->is_timed()) {
        return Fault{Verdict::needs_gpu,
                     fmt::format("{} runs only on a GPU, and {}. The syntax is right.",
                                 library.title, platform.why_emulated)};
    }
    const bool is_installed = platform.python().libraries.contains(library.module);
    if (is_required && !is_installed) {
        throw MachineError(fmt::format("{} imports {}, which is not installed. {}",
                                       order.sources.front().name, library.module,
                                       platform.python().how_to_install(library)));
    }
    // A library with a simulator has to be adapted before its first use, wherever that may be.
    if (is_required ||
        (is_named && is_installed && !library.simulator.empty() &&
         std::ranges::count(order.assignment.task->forbidden, library.module) == 0)) {
        code.imports.push_back(library.loaded_part);
        code.has_cache |= library.has_cache;
    }
    return std::nullopt;
}

/// See Module::doubt. A simulator gets these things wrong without an error.
std::string doubt_about(const BuildOrder& order, const PythonCode& code) {
    if (order.platform.backend->is_timed()) {
        return "";
    }
    const std::string& text = order.sources.front().text;
    const auto holds_bfloat16 = [](const TaskBuffer& buffer) {
        return buffer.unsized.type.format == NumberFormat::bfloat16;
    };
    if (contains(text, "bfloat16") ||
        std::ranges::any_of(order.assignment.task->buffers, holds_bfloat16)) {
        return "But the simulators cannot compute in bfloat16, so only a GPU can tell.";
    }
    for (const auto& [pattern, lack] :
         {std::pair("this_grid", "cannot synchronise a whole grid"),
          {"<<", "does not widen a small integer before a shift"},
          {R"(shared\.array.{1,200}shared\.array)", "makes only one shared array in a line"}}) {
        if (std::ranges::count(code.imports, "numba.cuda") > 0 && search_lines(text, pattern)) {
            return fmt::format("But Numba's simulator {}, so only a GPU can tell.", lack);
        }
    }
    return "";
}

} // namespace

Build compile_python(const BuildOrder& order) {
    const SourceFile& file = order.sources.front();
    const std::string text =
        without_encoding_comment(without_paste_marks(file.text, Language::python));
    if (std::optional<Fault> fault = syntax_error(order, text)) {
        return std::move(*fault);
    }
    if (std::optional<Fault> fault = forbidden_in_python(order, text)) {
        return std::move(*fault);
    }
    const fs::path& work_folder = order.platform.runtime.work_folder();
    auto code = std::make_shared<PythonCode>(work_folder);
    const std::vector<PythonImport> imports = python_imports(text);
    // Those that need a GPU come last, and that verdict goes before a library that is missing.
    for (const PythonLibrary& library : python_libraries() | std::views::reverse) {
        if (std::optional<Fault> fault = take_library(library, imports, order, *code)) {
            return std::move(*fault);
        }
    }
    std::ranges::reverse(code->imports);

    auto folder = std::make_shared<ScratchFolder>(work_folder);
    const fs::path path = folder->path() / python_solution_name;
    write_file(path, with_line_marks(text));
    return Module{.path = path,
                  .folder = std::move(folder),
                  .source_name = file.name,
                  .doubt = doubt_about(order, *code),
                  .may_use_streams = speaks_of_streams(order.sources, {}),
                  .python = std::move(code)};
}

void prepare_for_python(const Platform& platform, const PythonCode& code, SandboxJob& job) {
    if (job.scratch != code.cache.path()) {
        job.readable.push_back(code.cache.path());
    }
    job.environment =
        job.environment + platform.python().environment +
        Words{"ESPGRADE_IMPORTS=" + join(code.imports, " "),
              "ESPGRADE_CACHE=" + code.cache.path().string(),
              "TRITON_CACHE_DIR=" + (job.scratch / "triton").string(),
              "CUPY_CACHE_DIR=" + (job.scratch / "cupy").string(),
              "PYCUDA_CACHE_DIR=" + job.scratch.string(), "PYCUDA_DEFAULT_NVCC_FLAGS=-lineinfo",
              "PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1", "PYTHONUTF8=1",
              // NumPy would start a thread for each core, and those spin while they wait.
              "OPENBLAS_NUM_THREADS=1",
              // The small cases are meant to have few blocks.
              "NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS=0", "NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING=1"};
    if (!platform.gpu || !platform.toolkit) {
        job.environment = job.environment + Words{"TRITON_INTERPRET=1", "NUMBA_ENABLE_CUDASIM=1"};
        // Numba's simulator starts a thread for each thread of a block.
        constexpr std::size_t largest_block = 1024;
        job.limits.threads += largest_block;
        return;
    }
    const fs::path programs = platform.toolkit->nvcc.parent_path();
    job.program_folders = {programs, platform.toolkit->host.program.parent_path()};
    job.environment =
        job.environment +
        Words{"CUDA_HOME=" + programs.parent_path().string(),
              "CUDA_PATH=" + programs.parent_path().string(),
              "TRITON_LIBCUDA_PATH=" + platform.gpu->driver_library.parent_path().string()};
}

} // namespace espgrade
