// The first thing that works: a thread for each point, straight from the formula.
// verdict: accepted
// hints: division one_point_a_thread

__global__ void potential(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z;
    if (x >= gSize || y >= gSize)
        return;

    float sum = 0.0f;
    for (int a = 0; a < nAtoms; a++) {
        float dx = x * gs - atoms[a].x;
        float dy = y * gs - atoms[a].y;
        float dz = z * gs - atoms[a].z;
        sum += atoms[a].w / sqrtf(dx * dx + dy * dy + dz * dz);
    }
    grid[z * gSize * gSize + y * gSize + x] = sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    dim3 block(16, 16);
    dim3 blocks((gSize + 15) / 16, (gSize + 15) / 16, gSize);
    potential<<<blocks, block>>>(atoms, nAtoms, gs, gSize, grid);
}
