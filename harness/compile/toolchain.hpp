// Finds the compilers. What is on PATH is often a wrapper, which needs files and variables that the
// sandbox denies it, so each compiler is asked where it really lies.
#pragma once

#include "harness/support/files.hpp"

namespace espgrade {

struct HostCompiler {
    fs::path program;
    std::string name;              ///< "g++ 12.2.0"
    std::vector<fs::path> parts{}; ///< What it reads outside the usual folders of its prefix.
    std::vector<std::string> link_flags{};
    /// It takes -ftrivial-auto-var-init, as g++ does from version 12 on.
    bool can_fill_locals = false;
};

struct CudaToolkit {
    fs::path nvcc;
    std::string version; ///< "13.0.88"
    HostCompiler host;   ///< Each toolkit takes only some, so it may not be the usual g++.
    std::vector<fs::path> parts{};
    std::optional<fs::path> sanitizer{};
};

/// Throws a MachineError if there is no g++.
HostCompiler find_host_compiler();

/// Throws a MachineError if NVCC_CCBIN names no compiler.
std::optional<CudaToolkit> find_cuda_toolkit(const HostCompiler& usual_host);

} // namespace espgrade
