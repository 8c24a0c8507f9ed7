// What nvcc says of each kernel, and what follows from that on a card.
#pragma once

#include "harness/emulator/occupancy.hpp"

#include <optional>
#include <string>
#include <vector>

namespace espgrade {

struct CompiledKernel {
    std::string name; ///< Mangled.
    KernelNeeds needs{};
    int spilled_bytes = 0;
    /// Where the same kernel's code lies in a module for the emulator. Zero if it is not known.
    std::size_t code_start = 0;
    std::size_t code_end = 0;
};

/// "sum<4>" for a function's symbol, mangled or not. It has at most 100 bytes.
std::string plain_name(const std::string& symbol);

/// From the log of `ptxas -v`.
std::vector<CompiledKernel> kernels_in(std::string_view log);

/// Finds the kernels in what `nm -P` lists of a module for the emulator.
void place_kernels(std::vector<CompiledKernel>& kernels, std::string_view symbols);

/// The value of kernels_variable.
std::string kernels_for_emulator(const std::vector<CompiledKernel>& kernels);

} // namespace espgrade
