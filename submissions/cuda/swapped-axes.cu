// Stores z fastest.
// verdict: wrong_answer
// says: axes_swapped

__global__ void cubes(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    int x = blockIdx.x * 8 + threadIdx.x;
    int y = blockIdx.y * 8 + threadIdx.y;
    int z = blockIdx.z * 8 + threadIdx.z;
    if (x >= gSize || y >= gSize || z >= gSize)
        return;
    float sum = 0;
    for (int a = 0; a < nAtoms; a++) {
        sAtom atom = atoms[a];
        float dx = x * gs - atom.x, dy = y * gs - atom.y, dz = z * gs - atom.z;
        float r2 = dx * dx + dy * dy + dz * dz;
        sum += atom.w * rsqrtf(r2);
    }
    grid[(x * gSize + y) * gSize + z] = sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    int n = (gSize + 7) / 8;
    cubes<<<dim3(n, n, n), dim3(8, 8, 8)>>>(atoms, nAtoms, gs, gSize, grid);
}
