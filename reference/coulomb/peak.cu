// Not a solution: it takes one reciprocal root for each evaluation of the case and does nothing
// else, so that its "speed" is the peak of the device's special-function units.
#include "reference/coulomb/kernels/gpu_rsqrt.cuh"

namespace {

constexpr int threads = 256;
constexpr int chains = 8;

__global__ void roots(long long steps, float* sink) {
    float values[chains];
    for (int k = 0; k < chains; ++k) {
        values[k] = 1.0F + threadIdx.x + k;
    }
#pragma unroll 8
    for (long long step = 0; step < steps; ++step) {
#pragma unroll
        for (float& value : values) {
            value = bare_rsqrt(value);
        }
    }
    float total = 0;
    for (const float value : values) {
        total += value;
    }
    // Never true, but the compiler cannot know, and so keeps the loop.
    if (total < 0) {
        *sink = total;
    }
}

} // namespace

void coulomb(const sAtom*, const int nAtoms, const float, const int gSize, float* grid) {
    int multiprocessors = 1;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    const int blocks = 4 * multiprocessors; // Every multiprocessor gets the same load.
    const long long evaluations = 1LL * nAtoms * gSize * gSize * gSize;
    const long long per_step = 1LL * blocks * threads * chains;
    roots<<<blocks, threads>>>((evaluations + per_step - 1) / per_step, grid);
}
