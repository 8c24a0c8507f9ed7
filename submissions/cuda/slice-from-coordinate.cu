// Passes the slice's height to the kernel, and divides to get its index back.
// verdict: wrong_answer
// says: slices_shifted

__global__ void slice(const sAtom* atoms, int nAtoms, float gs, int gSize, float z, float* grid) {
    float sum = 0;
    for (int a = 0; a < nAtoms; a++) {
        float dx = threadIdx.x * gs - atoms[a].x, dy = blockIdx.x * gs - atoms[a].y,
              dz = z - atoms[a].z;
        sum += atoms[a].w * rsqrtf(dx * dx + dy * dy + dz * dz);
    }
    int k = int(z / gs);
    grid[k * gSize * gSize + blockIdx.x * gSize + threadIdx.x] += sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    for (int z = 0; z < gSize; z++)
        slice<<<gSize, gSize>>>(atoms, nAtoms, gs, gSize, z * gs, grid);
}
