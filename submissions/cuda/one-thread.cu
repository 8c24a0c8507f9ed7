// The CPU's loops, moved into a kernel as they are.
// verdict: not_parallel

__global__ void everything(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    for (int z = 0; z < gSize; z++)
        for (int y = 0; y < gSize; y++)
            for (int x = 0; x < gSize; x++) {
                float sum = 0;
                for (int a = 0; a < nAtoms; a++) {
                    float dx = x * gs - atoms[a].x, dy = y * gs - atoms[a].y,
                          dz = z * gs - atoms[a].z;
                    sum += atoms[a].w * rsqrtf(dx * dx + dy * dy + dz * dz);
                }
                *grid++ = sum;
            }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    everything<<<1, 1>>>(atoms, nAtoms, gs, gSize, grid);
}
