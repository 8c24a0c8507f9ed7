// Which architecture and which C++ standard CUDA code is compiled for. Both decide what compiles,
// so a student's machine follows the grader's as far as its own toolkit and card allow.
#pragma once

#include "harness/compile/gpu.hpp"
#include "harness/compile/toolchain.hpp"

namespace espgrade {

struct CudaDialect {
    int architecture = 0; ///< Whose features the code may use: 70 for sm_70.
    int card = 0;         ///< The architecture of the machine code.
    std::string standard; ///< "c++20"

    [[nodiscard]] Words architecture_flags() const;
    /// "C++20 for sm_90". Results store it, and with_graders_dialect() reads it back.
    [[nodiscard]] std::string text() const;
};

CudaDialect cuda_dialect(const Assignment& assignment, const CudaToolkit& toolkit,
                         const std::optional<Gpu>& gpu);

/// Whether the course's flags choose the architecture themselves.
bool names_architecture(const Assignment& assignment);

/// The architecture in the course's settings, or that of the card which they name.
std::optional<int> wanted_architecture(const Assignment& assignment);

/// Fills in the course's architecture and standard, unless it states them, from a machine that
/// grades it.
Assignment with_graders_dialect(Assignment assignment, const Machine& grader);

/// The toolkits that build for an architecture: "CUDA 11.8 or later".
std::string toolkits_for(int architecture);

} // namespace espgrade
