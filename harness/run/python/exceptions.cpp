// Decides what an exception of Python means, and tells the harness.
#include "harness/run/python/python_worker.hpp"

#include <regex>

namespace espgrade::python {
namespace {

struct Exception {
    std::string_view type; ///< "triton.compiler.errors.CompilationError", or "builtins.TypeError".
    std::string_view message;
    /// The files of the frames that it has passed through, the innermost last.
    std::string_view files;

    [[nodiscard]] std::string_view name() const { return type.substr(type.rfind('.') + 1); }
    [[nodiscard]] std::string_view innermost_file() const {
        return files.substr(files.rfind('\n') + 1);
    }
    [[nodiscard]] bool is(std::initializer_list<std::string_view> names) const {
        return std::ranges::count(names, name()) > 0;
    }
};

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

bool is_from_compiler(const Exception& error) {
    return error.is({"ModuleNotFoundError", "InterfaceError", "CompileException", "CompileError",
                     "PTXASError", "NvvmError"}) ||
           error.type.starts_with("triton.compiler.") ||
           has_any(error.files, {"/core/compiler_machinery.py"}) || // Numba's.
           (error.type.starts_with("numba.") && has_any(error.type, {".core.errors."}));
}

/// A simulator runs a kernel as plain Python, which differs from a GPU in many ways: it lacks some
/// functions, and raises an error where a GPU would go on with infinity. So only exceptions with a
/// sure counterpart on a GPU are held against the student.
const char* code_in_simulated_kernel(const Exception& error) {
    const bool is_in_students_code = error.innermost_file().ends_with("/kernel.py");
    if (error.is({"IndexError"}) && has_any(error.message, {"out of bounds"})) {
        return "invalid_access";
    }
    // Triton's compiler checks types and shapes with the same code as its interpreter.
    // Only the interpreter fails on a function that was imported by its own name.
    const bool breaks_tritons_rules = has_any(error.innermost_file(), {"/triton/language/"}) &&
                                      !has_any(error.message, {"forget to add @triton.jit"}) &&
                                      error.is({"ValueError", "IncompatibleTypeErrorImpl"});
    return breaks_tritons_rules || (error.is({"NameError"}) && is_in_students_code)
               ? python_compile_error_code
               : "unsupported";
}

/// Whether the host code has asked for something that only a GPU has.
bool needs_a_gpu(const Exception& error) {
    const bool is_lack = error.is({"AttributeError", "ImportError", "ModuleNotFoundError"});
    return error.is({"NotImplementedError"}) ||
           has_any(error.files, {"/triton/", "/numba/", "/torch/", "/cupy/", "/pycuda/"}) ||
           (is_lack && has_any(error.message, {"triton", "numba", "torch", "cupy", "pycuda", "Fake",
                                               "Simulat", "'stream'", "'Event'"}));
}

const char* code_for(const Exception& error) {
    if (error.is({"ForbiddenImport"})) {
        return python_forbidden_code;
    }
    if (is_simulated && has_any(error.files, {"/runtime/interpreter.py", "/simulator/kernel.py"})) {
        return code_in_simulated_kernel(error);
    }
    if (is_simulated && needs_a_gpu(error)) {
        return "unsupported";
    }
    return is_from_compiler(error) ? python_compile_error_code : python_exception_code;
}

/// Compilers say much around their first error. `line` is set if they name one of kernel.py.
std::string summary_of(std::string_view message, int& line) {
    static const std::regex in_cuda_code(
        R"(kernel\.py\((\d{1,8})\): (?:catastrophic )?error: (.*))");
    static const std::regex in_numba(R"(kernel\.py", line (\d{1,8}))");
    std::string summary;
    bool has_line = false;
    while (!message.empty()) {
        const std::string row(message.substr(0, std::min<std::size_t>(message.find('\n'), 400)));
        message.remove_prefix(std::min(message.find('\n'), message.size() - 1) + 1);
        std::smatch found;
        if (std::regex_search(row, found, in_cuda_code)) {
            line = std::stoi(found[1]);
            return found[2];
        }
        if (std::regex_search(row, found, in_numba) && !std::exchange(has_line, true)) {
            line = std::stoi(found[1]);
        } else if (summary.empty() && !row.starts_with("Failed in ")) {
            summary = row;
        } else if (summary.ends_with("signature:") && row.starts_with(" >>> ")) {
            summary += row.substr(4); // Numba gives the types of a call on a row of their own.
        }
    }
    return summary;
}

} // namespace

/// Ends the worker. `line` is the innermost of kernel.py, or 0.
ESPGRADE_EXPORT void espgrade_fail(const char* type, const char* message, const char* files,
                                   int line) {
    const Exception error{type, message, files};
    const std::string summary = summary_of(error.message, line);
    std::string text = summary;
    if (!error.is({"ForbiddenImport", "InterfaceError"})) {
        text = std::string(error.name()) + (summary.empty() ? "" : ": ") + summary;
    }
    std::string code = buffers != nullptr ? code_for(error) : "exception";
    if (code == "unsupported") {
        text = "{0}: the simulator cannot go on, and only a GPU can tell whether that is a fault "
               "of the code. " +
               text;
    } else if (code == "invalid_access") {
        text = "{0}: invalid access. " + text;
    }
    try {
        // A library reports a kernel's fault in its own words, from whichever call comes next.
        if (buffers != nullptr && code == python_exception_code) {
            buffers->wait();
        }
    } catch (const DriverError& failure) {
        code = failure.name();
        text = failure.what();
    }
    std::fflush(stdout);
    send_finding(true, code.c_str(), text.c_str(), {static_cast<std::uint64_t>(line), 0});
    _exit(1);
}

} // namespace espgrade::python
