// Not a solution: it takes two roots for each pair and does nothing else, so that its "speed" is
// what the device's special-function units allow.
namespace {

constexpr int threads = 256;
constexpr int chains = 8;

__device__ float sink;

__global__ void roots(long long steps, float start) {
    float values[chains];
    for (int k = 0; k < chains; ++k) {
        values[k] = start + threadIdx.x + k;
    }
#pragma unroll 8
    for (long long step = 0; step < steps * chains; ++step) {
        values[step % chains] = sqrtf(values[step % chains]);
    }
    for (const float value : values) {
        // Never true, but the compiler cannot know, and so keeps the loop.
        if (value == start) {
            sink = value;
        }
    }
}

} // namespace

float solveGPU(sGalaxy, sGalaxy, int n) {
    int multiprocessors = 1;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    const int blocks = 4 * multiprocessors;
    roots<<<blocks, threads>>>(1LL * n * (n - 1) / (1LL * blocks * threads * chains) + 1, 5);
    return 0;
}
