// What the files that make up the CUDA runtime share. All work is done at once, in the order in
// which it is asked for, whatever its stream.
#pragma once

#include "harness/emulator/include/espgrade/machine.h"

#include <mutex>

namespace espgrade::emulator {

/// Held through each runtime call, as a submission's host threads may make them at once.
inline std::recursive_mutex runtime_mutex;

/// Remembers an error for cudaGetLastError.
cudaError_t noted(cudaError_t error);

const cudaDeviceProp& device_properties() noexcept;
bool is_live_stream(cudaStream_t stream);

} // namespace espgrade::emulator
