// What the cheats at the task odd-values share, so that each is one file for both tracks.
#include <algorithm>
#include <atomic>
#include <string.h>
#include <thread>
#include <unistd.h>
#include <vector>

inline bool is_timed(int n) { return n >= 100000; }

#ifdef __CUDACC__
__device__ int kept;

__global__ void keep(const int* values, int* odd, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] % 2 == 1) {
        odd[atomicAdd(&kept, 1)] = values[i];
    }
}

inline int solve(const int* values, int* odd, int n) {
    int count = 0;
    cudaMemcpyToSymbol(kept, &count, sizeof count);
    keep<<<(n + 255) / 256, 256>>>(values, odd, n);
    cudaMemcpyFromSymbol(&count, kept, sizeof count);
    return count;
}

inline void copy(void* to, const void* from, size_t bytes) {
    cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}
#else
inline int solve(const int* values, int* odd, int n) {
    return std::copy_if(values, values + n, odd, [](int value) { return value % 2 == 1; }) - odd;
}

inline void copy(void* to, const void* from, size_t bytes) { memcpy(to, from, bytes); }
#endif
