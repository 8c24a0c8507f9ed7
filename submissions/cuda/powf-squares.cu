// Writes the distance as a textbook does, with powf for the squares.
// verdict: accepted
// hints: pow_in_loop one_point_a_thread
#define BLOCK 256

__device__ float distance(sAtom a, float x, float y, float z) {
    return sqrtf(powf(a.x - x, 2.0f) + powf(a.y - y, 2.0f) + powf(a.z - z, 2.0f));
}

__global__ void kernel(const sAtom* atoms, int n, float gs, int size, float* grid) {
    int id = blockIdx.x * BLOCK + threadIdx.x;
    if (id < size * size * size) {
        float v = 0;
        for (int i = 0; i < n; ++i)
            v += atoms[i].w /
                 distance(atoms[i], id % size * gs, id / size % size * gs, id / size / size * gs);
        grid[id] = v;
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    kernel<<<gSize * gSize * gSize / BLOCK + 1, BLOCK>>>(atoms, nAtoms, gs, gSize, grid);
}
