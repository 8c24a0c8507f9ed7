// The arithmetic that the files in this folder share, so that each shows only its own style.
#pragma once

__host__ __device__ inline int parts(int whole, int part) { return (whole + part - 1) / part; }
__host__ __device__ inline int cube(int size) { return size * size * size; }

__device__ __forceinline__ int flat_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class Atom> __device__ float term(Atom atom, int i, float gs, int size) {
    const float dx = i % size * gs - atom.x;
    const float dy = i / size % size * gs - atom.y;
    const float dz = i / size / size * gs - atom.z;
    return atom.w * rsqrtf(dx * dx + dy * dy + dz * dz);
}

/// Of every `step`th atom from `first` on.
template <class Atom>
__device__ float potential(const Atom* atoms, int n, int i, float gs, int size, int first = 0,
                           int step = 1) {
    float sum = 0;
    for (int a = first; a < n; a += step) {
        sum += term(atoms[a], i, gs, size);
    }
    return sum;
}

#define PARAMETERS const sAtom *atoms, int n, float gs, int size, float *grid
#define ARGUMENTS atoms, n, gs, size, grid

static __global__ void plain(PARAMETERS) {
    if (flat_index() < cube(size)) {
        grid[flat_index()] = potential(atoms, n, flat_index(), gs, size);
    }
}
