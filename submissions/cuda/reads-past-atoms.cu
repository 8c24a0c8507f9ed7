// Fills the last tile from beyond the atoms. It never uses those, so the map is right.
// verdict: memory_error
#define TILE 64

__global__ void tiled(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    __shared__ sAtom tile[TILE];
    int i = blockIdx.x * TILE + threadIdx.x;
    float x = i % gSize * gs, y = i / gSize % gSize * gs, z = i / gSize / gSize * gs;
    float sum = 0;
    for (int base = 0; base < nAtoms; base += TILE) {
        tile[threadIdx.x] = atoms[base + threadIdx.x];
        __syncthreads();
        for (int a = 0; a < min(TILE, nAtoms - base); a++) {
            float dx = x - tile[a].x, dy = y - tile[a].y, dz = z - tile[a].z;
            sum += tile[a].w * rsqrtf(dx * dx + dy * dy + dz * dz);
        }
        __syncthreads();
    }
    if (i < gSize * gSize * gSize)
        grid[i] = sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    tiled<<<(gSize * gSize * gSize + TILE - 1) / TILE, TILE>>>(atoms, nAtoms, gs, gSize, grid);
}
