// Finds the compilers. What is on PATH is often a wrapper, which needs files and variables that the
// sandbox denies it, so each compiler is asked where it really lies.
#pragma once

#include "harness/support/files.hpp"

#include <set>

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
    /// Those that it builds for: 90 for sm_90. A toolkit that does not say is CUDA 11.0.
    std::set<int> architectures{35, 37, 50, 52, 60, 61, 70, 75, 80};
    std::optional<fs::path> sanitizer{};
    std::vector<std::string> sanitizer_options{}; ///< What that one needs in order to start.
    // A profile shows less without these three.
    std::optional<fs::path> profiler{};     ///< Nsight Compute's ncu.
    std::optional<fs::path> disassembler{}; ///< nvdisasm.
    std::optional<fs::path> cupti{};        ///< The library that records a timeline.
};

/// Throws a MachineError if there is no g++.
HostCompiler find_host_compiler();

/// Throws a MachineError if NVCC_CCBIN names no compiler.
std::optional<CudaToolkit> find_cuda_toolkit(const HostCompiler& usual_host);

/// Debian and Ubuntu move compute-sanitizer's libraries to where it does not look, and its helper
/// programs to yet another place. It needs all of them in one folder, so this links them into
/// `new_folder`. It gives no options for a sanitizer that is installed whole.
std::vector<std::string> options_to_start(const fs::path& sanitizer, const fs::path& new_folder);

} // namespace espgrade
