// Not a solution: for any task, it moves as many bytes as a call has to, by a plain copy. Its
// "speed" is what the card's bandwidth allows.
#include "reference/task_call.hpp"

#include <algorithm>

namespace {

constexpr unsigned threads = 256;

__global__ void copy(const int4* from, int4* to, size_t count) {
    const size_t i = size_t{blockIdx.x} * threads + threadIdx.x;
    if (i < count) {
        to[i] = from[i];
    }
}

} // namespace

extern "C" unsigned long espgrade_solve(void**, const unsigned long*, const double* numbers) {
    // Each copy takes the next stretch of a ring, so that none finds its data in the cache.
    constexpr size_t ring_size = (size_t{256} << 20) / sizeof(int4);
    static int4* ring = nullptr;
    static size_t next = 0;
    if (ring == nullptr && cudaMalloc(&ring, 2 * ring_size * sizeof(int4)) != cudaSuccess) {
        return 0;
    }
    const auto traffic = static_cast<size_t>(numbers[espgrade::most_parameters]);
    for (size_t left = traffic / 2 / sizeof(int4) + 1; left > 0;) {
        const size_t count = std::min(left, ring_size);
        const size_t blocks = (count + threads - 1) / threads;
        next = next + count > ring_size ? 0 : next;
        copy<<<blocks, threads>>>(ring + next, ring + ring_size + next, count);
        next += blocks * threads;
        left -= count;
    }
    return 0;
}
