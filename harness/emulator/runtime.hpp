// What the files that make up the CUDA runtime share. All work is done at once, in the order in
// which it is asked for, whatever its stream, unless that is being captured for a graph.
#pragma once

#include "harness/emulator/include/espgrade/machine.h"

#include <functional>
#include <mutex>

namespace espgrade::emulator {

/// Held through each runtime call, as a submission's host threads may make them at once.
inline std::recursive_mutex runtime_mutex;

/// Remembers an error for cudaGetLastError.
cudaError_t noted(cudaError_t error);

const cudaDeviceProp& device_properties() noexcept;
bool is_live_stream(cudaStream_t stream);

using Work = std::function<cudaError_t()>;

/// Does the work, or adds it to the graph that the stream is being captured for.
cudaError_t in_stream(cudaStream_t stream, Work work);
/// Ends the process if a stream is being captured, as CUDA's rules for that are not emulated.
void require_no_capture(const char* action);
/// An event carries a capture from one stream over to another.
void capture_event(cudaEvent_t event, cudaStream_t stream);
void join_capture(cudaStream_t stream, cudaEvent_t event);

/// A copy of a closure, aligned for any type.
class KeptBytes {
public:
    KeptBytes(const void* start, std::size_t bytes);
    [[nodiscard]] const void* data() const { return pieces_.data(); }

private:
    struct alignas(128) Piece {
        std::array<std::byte, 128> bytes;
    };
    std::vector<Piece> pieces_;
};

} // namespace espgrade::emulator
