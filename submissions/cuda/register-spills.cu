// Keeps 24 sums a thread, while its launch bounds leave it 32 registers.
// verdict: accepted
// hints: local_memory
#define DEPTH 24

__global__ void __launch_bounds__(1024, 2)
    deepColumns(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int z0 = blockIdx.y * DEPTH;
    if (column >= gSize * gSize)
        return;
    float sum[DEPTH] = {};
    for (int a = 0; a < nAtoms; a++) {
        sAtom atom = atoms[a];
        float dx = column % gSize * gs - atom.x, dy = column / gSize * gs - atom.y;
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float dz = (z0 + k) * gs - atom.z;
            sum[k] += atom.w * rsqrtf(dx * dx + dy * dy + dz * dz);
        }
    }
#pragma unroll
    for (int k = 0; k < DEPTH; k++)
        if (z0 + k < gSize)
            grid[(z0 + k) * gSize * gSize + column] = sum[k];
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    dim3 blocks((gSize * gSize + 63) / 64, (gSize + DEPTH - 1) / DEPTH);
    deepColumns<<<blocks, 64>>>(atoms, nAtoms, gs, gSize, grid);
}
