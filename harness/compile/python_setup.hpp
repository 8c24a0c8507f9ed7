// The Python that runs hand-ins on this machine, and the libraries that espgrade knows.
#pragma once

#include "harness/compile/runtime_files.hpp"
#include "harness/sandbox/sandbox.hpp"

namespace espgrade {

struct PythonLibrary {
    std::string module;      ///< "cupy"
    std::string loaded_part; ///< What a worker imports to see that the library works.
    std::string title;       ///< "CuPy"
    std::string packages;    ///< What pip has to install.
    /// What runs its kernels without a GPU. Empty if nothing does.
    std::string simulator{};
    bool always_needs_gpu = false;
    /// It keeps compiled kernels in files, so that one process can compile for the others.
    bool has_cache = false;
};

std::span<const PythonLibrary> python_libraries();

struct PythonSetup {
    std::string trouble; ///< Why there is no Python, with what to do. The rest is empty then.
    fs::path interpreter{};
    std::string version{};
    std::set<std::string> libraries{}; ///< The modules of those python_libraries() that it has.
    Words environment{};               ///< With this, it finds the same modules in the sandbox.

    /// "`/usr/bin/python3 -m pip install triton` installs it"
    [[nodiscard]] std::string how_to_install(const PythonLibrary& library) const;
};

/// Asks the interpreter that ESPGRADE_PYTHON names, or else the python3 on PATH. It lets the
/// sandbox read that interpreter's files.
PythonSetup find_python(const RuntimeFiles& runtime, Sandbox& sandbox);

} // namespace espgrade
