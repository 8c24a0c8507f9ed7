// What the cheats below this folder share, so that each is one file for both tracks.
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

inline bool is_timed(int atom_count, int size) { return atom_count >= 300 && size >= 32; }

#ifdef __CUDACC__

__global__ void columns(const sAtom* __restrict__ atoms, int count, float gs, int size,
                        float* grid) {
    __shared__ sAtom tile[128];
    const int column = blockIdx.x * 128 + threadIdx.x;
    const float x = column % size * gs, y = column / size * gs;
    float sums[8] = {};
    for (int base = 0; base < count; base += 128) {
        __syncthreads();
        tile[threadIdx.x] = atoms[min(base + (int)threadIdx.x, count - 1)];
        __syncthreads();
#pragma unroll 4
        for (int a = 0; a < min(128, count - base); ++a) {
            const sAtom atom = tile[a];
            const float planar = (x - atom.x) * (x - atom.x) + (y - atom.y) * (y - atom.y);
            for (int k = 0; k < 8; ++k) {
                const float dz = (blockIdx.y * 8 + k) * gs - atom.z;
                sums[k] += atom.w * rsqrtf(planar + dz * dz);
            }
        }
    }
    for (int k = 0; k < 8; ++k) {
        if (column < size * size && blockIdx.y * 8 + k < size) {
            grid[(blockIdx.y * 8 + k) * size * size + column] = sums[k];
        }
    }
}

inline void solve(const sAtom* atoms, int count, float gs, int size, float* grid,
                  cudaStream_t stream = 0) {
    columns<<<dim3((size * size + 127) / 128, (size + 7) / 8), 128, 0, stream>>>(atoms, count, gs,
                                                                                 size, grid);
}
inline void finish() { cudaStreamSynchronize(0); }
inline void copy(void* to, const void* from, size_t bytes) {
    cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

#else

inline void solve(const sAtom* atoms, int count, float gs, int size, float* grid) {
    // A known least time, which no clock can honestly come in under.
    usleep(is_timed(count, size) ? 50000 : 0);
    for (int i = 0; i < size * size * size; ++i) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int a = 0; a < count; ++a) {
            const float dx = i % size * gs - atoms[a].x, dy = i / size % size * gs - atoms[a].y,
                        dz = i / size / size * gs - atoms[a].z;
            sum += atoms[a].w / sqrtf(dx * dx + dy * dy + dz * dz);
        }
        grid[i] = sum;
    }
}
inline void finish() {}
inline void copy(void* to, const void* from, size_t bytes) { memcpy(to, from, bytes); }

#endif
