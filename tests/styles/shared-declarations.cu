// Shared variables of several shapes, one of them in a device function.
// verdict: accepted
#include "potential.h"

template <int Count> __device__ float (&charges())[Count] {
    static __shared__ float kept[Count];
    return kept;
}

template <int Tile> __global__ void kernel(PARAMETERS) {
    __shared__ float xs[Tile], ys[2][Tile / 2];
    __shared__ struct {
        float z[Tile];
    } rest;
    __shared__ bool is_used[Tile];
    __shared__ int count;
    const int t = threadIdx.x;
    float sum = 0;
    for (int base = 0; base < n; base += Tile) {
        const sAtom atom = atoms[min(base + t, n - 1)];
        xs[t] = atom.x, ys[t % 2][t / 2] = atom.y, rest.z[t] = atom.z, charges<Tile>()[t] = atom.w;
        is_used[t] = base + t < n;
        if (t == 0)
            count = min(Tile, n - base + 1);
        __syncthreads();
        for (int a = 0; a < count; ++a)
            if (is_used[a])
                sum += term(sAtom{xs[a], ys[a % 2][a / 2], rest.z[a], charges<Tile>()[a]},
                            flat_index(), gs, size);
        __syncthreads();
    }
    if (flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<64><<<parts(cube(size), 64), 64>>>(ARGUMENTS); }
