// Keeps its sums in an array whose index is known only at run time.
// cause: local_memory
__global__ void runs(const sAtom* atoms, int nAtoms, float gs, int size, float* grid) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, first = blockIdx.y * 8;
    const float x = column % size * gs, y = column / size * gs;
    float sums[8] = {};
    for (int a = 0; a < nAtoms; ++a) {
        const sAtom atom = atoms[a];
        const float flat = (x - atom.x) * (x - atom.x) + (y - atom.y) * (y - atom.y);
#ifndef MENDED
#pragma unroll 1
#endif
        for (int k = 0; k < 8; ++k) {
            const float dz = (first + k) * gs - atom.z;
            sums[k] += atom.w * rsqrtf(flat + dz * dz); // here
        }
    }
    for (int k = 0; k < 8; ++k) {
        if (column < size * size && first + k < size) {
            grid[(first + k) * size * size + column] = sums[k];
        }
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const dim3 blocks((gSize * gSize + 127) / 128, (gSize + 7) / 8);
    runs<<<blocks, 128>>>(atoms, nAtoms, gs, gSize, grid);
}
