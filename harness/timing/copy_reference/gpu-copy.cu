// Not a solution: for any task, it moves as many bytes as a call has to, by a plain copy. Its
// "speed" is what the card's bandwidth allows.
#include "reference/task_call.hpp"

#include <algorithm>

extern "C" unsigned long espgrade_solve(void**, const unsigned long*, const double* numbers) {
    // Each copy takes the next stretch of a ring, so that none finds its data in the cache.
    constexpr size_t ring_bytes = size_t{256} << 20;
    static char* ring = nullptr;
    static size_t next = 0;
    if (ring == nullptr && cudaMalloc(&ring, 2 * ring_bytes) != cudaSuccess) {
        return 0;
    }
    for (auto left = static_cast<size_t>(numbers[espgrade::most_parameters] / 2); left > 0;) {
        const size_t bytes = std::min(left, ring_bytes);
        next = next + bytes > ring_bytes ? 0 : next;
        cudaMemcpyAsync(ring + ring_bytes + next, ring + next, bytes, cudaMemcpyDeviceToDevice);
        next += (bytes + 255) / 256 * 256;
        left -= bytes;
    }
    return 0;
}
