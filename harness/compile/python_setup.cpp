#include "harness/compile/python_setup.hpp"

#include "harness/support/subprocess.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* python_variable = "ESPGRADE_PYTHON";

/// Opens the installation's programs and libraries. A virtual environment may be a project's own
/// folder, so its other files stay closed.
void admit_python_prefix(const fs::path& prefix, Sandbox& sandbox) {
    sandbox.allow_installation_of(prefix / "bin" / "python");
    sandbox.allow_reading(prefix / "pyvenv.cfg");
}

/// A virtual environment's interpreter is a link, which may lead through several folders.
void admit_interpreter(fs::path program, Sandbox& sandbox) {
    std::error_code ignored;
    for (int links = 0; links < 8 && fs::is_symlink(program, ignored); ++links) {
        program = (program.parent_path() / fs::read_symlink(program, ignored)).lexically_normal();
        sandbox.allow_installation_of(program);
    }
}

} // namespace

std::span<const PythonLibrary> python_libraries() {
    // A worker imports them in this order. Triton uses torch's streams only if torch comes first.
    static const std::array libraries{
        PythonLibrary{"numpy", "numpy", "NumPy", "numpy"},
        PythonLibrary{"torch", "torch", "PyTorch", "torch"},
        PythonLibrary{"triton", "triton", "Triton", "triton numpy", "Triton's interpreter", false,
                      true},
        PythonLibrary{"numba", "numba.cuda", "Numba", "numba-cuda[cu13]", "Numba's simulator"},
        PythonLibrary{"cupy", "cupy", "CuPy", "cupy-cuda13x", "", true, true},
        PythonLibrary{"pycuda", "pycuda.driver", "PyCUDA", "pycuda", "", true, true}};
    return libraries;
}

std::string PythonSetup::how_to_install(const PythonLibrary& library) const {
    const bool has_brackets = contains(library.packages, "[");
    return fmt::format("`{0} -m pip install {1}{2}{1}` installs it{3}", interpreter.string(),
                       has_brackets ? "'" : "", library.packages,
                       contains(library.packages, "13") ? " (for CUDA 12, write 12 for 13)" : "");
}

PythonSetup find_python(const RuntimeFiles& runtime, Sandbox& sandbox) {
    const std::string named = environment_variable(python_variable);
    const std::string program = named.empty() ? "python3" : named;
    if (!find_program(program)) {
        return {named.empty()
                    ? fmt::format("there is no python3 on PATH. Install it, or name an interpreter "
                                  "in {}",
                                  python_variable)
                    : fmt::format("{} names {}, which is no program", python_variable, named)};
    }
    const CommandOutput output =
        run_command(Words{program, runtime.file("python/espgrade_describe.py")} +
                        mapped(python_libraries(), &PythonLibrary::module),
                    Seconds(60));
    std::map<std::string_view, Words> values;
    for (const std::string_view line : split(output.out, '\n')) {
        values[line.substr(0, line.find(' '))].emplace_back(line.substr(line.find(' ') + 1));
    }
    constexpr int oldest_version = 9;
    if (!output.succeeded || first_number(output.out, R"(^version 3\.(\d+))") < oldest_version) {
        return {fmt::format("{} is not a working Python of version 3.{} or later{}{:.300}", program,
                            oldest_version, output.errors.empty() ? "" : ": ",
                            trimmed(output.errors))};
    }

    PythonSetup python{"",
                       join(values["interpreter"], ""),
                       values["version"].front(),
                       {values["library"].begin(), values["library"].end()},
                       {"PYTHONUSERBASE=" + join(values["user_base"], "")}};
    const Words& prefixes = values["prefix"];
    for (const std::string& prefix : prefixes) {
        admit_python_prefix(prefix, sandbox);
    }
    admit_interpreter(python.interpreter, sandbox);
    for (const std::string& folder : values["path"]) {
        if (std::ranges::none_of(prefixes, [&](const std::string& prefix) {
                return folder.starts_with(prefix + "/lib/") ||
                       folder.starts_with(prefix + "/lib64/");
            })) {
            sandbox.allow_reading(folder);
        }
    }
    // A module system sets it. The worker runs in another folder, so the paths have to be whole.
    const std::string further_folders = environment_variable("PYTHONPATH");
    python.environment.push_back(
        "PYTHONPATH=" + join(mapped(split(further_folders, ':'),
                                    [](std::string_view folder) { return fs::absolute(folder); }),
                             ":"));
    return python;
}

} // namespace espgrade
