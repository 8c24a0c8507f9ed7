// Every thread adds its atom to every point, with no atomicAdd.
// verdict: wrong_answer
// emulator says: global_race

__global__ void scatter(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    const int atom = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = 0; atom < nAtoms && i < gSize * gSize; i++) {
        const sAtom a = atoms[atom];
        grid[blockIdx.y * gSize * gSize + i] +=
            a.w * rnorm3df(i % gSize * gs - a.x, i / gSize * gs - a.y, blockIdx.y * gs - a.z);
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    scatter<<<dim3((nAtoms + 63) / 64, gSize), 64>>>(atoms, nAtoms, gs, gSize, grid);
}
