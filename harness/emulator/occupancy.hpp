// How many threads of a kernel fit a multiprocessor. The emulator and the harness both ask.
#pragma once

#include <algorithm>
#include <cstddef>

namespace espgrade {

/// In the worker's environment. It has five numbers for each kernel that nvcc has compiled: the
/// start and the end of its code in the module, and its KernelNeeds.
constexpr const char* kernels_variable = "ESPGRADE_KERNELS";

struct KernelNeeds {
    int architecture = 90;
    int registers = 32;   ///< Of a thread.
    int shared_bytes = 0; ///< The static ones.
};

struct Multiprocessor {
    int threads;
    int blocks;
    int shared_kibibytes;
};

constexpr Multiprocessor multiprocessor_of(int architecture) {
    switch (architecture) {
    case 75:
        return {1024, 16, 64};
    case 80:
        return {2048, 32, 164};
    case 86:
        return {1536, 16, 100};
    case 89:
    case 120:
        return {1536, 24, 100};
    default:
        return {2048, 32, 228};
    }
}

/// Each quarter of a multiprocessor has its own registers, and a thread takes them in eights.
constexpr int threads_with_registers(const KernelNeeds& needs) {
    constexpr int registers_in_a_quarter = 16384;
    const int of_a_warp = 32 * ((std::max(needs.registers, 1) + 7) / 8 * 8);
    return 4 * 32 * (registers_in_a_quarter / of_a_warp);
}

/// Zero if not even one block fits.
constexpr int resident_blocks(const KernelNeeds& needs, int threads, std::size_t dynamic_bytes) {
    const Multiprocessor most = multiprocessor_of(needs.architecture);
    const std::size_t reserved_bytes = needs.architecture >= 80 ? 1024 : 0;
    const std::size_t shared_bytes =
        std::max<std::size_t>(1, needs.shared_bytes + dynamic_bytes + reserved_bytes);
    const int in_whole_warps = (threads + 31) / 32 * 32;
    return std::min({most.blocks,
                     std::min(most.threads, threads_with_registers(needs)) / in_whole_warps,
                     static_cast<int>(most.shared_kibibytes * std::size_t{1024} / shared_bytes)});
}

} // namespace espgrade
