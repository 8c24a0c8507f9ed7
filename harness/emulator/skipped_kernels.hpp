// A call under Emulation::without_kernels. The device's memory then holds nothing of use.
#pragma once

#include "harness/emulator/arena.hpp"

namespace espgrade::emulator {

inline bool skips_kernels() { return emulation == Emulation::without_kernels; }

void note_skipped_launch(const __espgrade::Configuration& launch, cudaError_t error);

/// Call before the host reads from `buffer`. What the host would do with a kernel's result cannot
/// be known, so that ends the process, unless a refused launch has yet to show its consequence.
void before_host_reads(const Buffer& buffer);

/// Reports each kernel's largest launch in this call with its number of launches, and forgets them.
void report_skipped_kernels();

} // namespace espgrade::emulator
