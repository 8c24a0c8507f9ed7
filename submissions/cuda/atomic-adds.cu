// Shares out the atoms as well as the points, and adds every term straight into the grid.
// verdict: accepted
// hints: atomics

__global__ void scatter(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= gSize * gSize * gSize)
        return;
    float3 p = make_float3(i % gSize * gs, i / gSize % gSize * gs, i / (gSize * gSize) * gs);
    for (int a = blockIdx.y; a < nAtoms; a += gridDim.y) {
        float3 d = make_float3(p.x - atoms[a].x, p.y - atoms[a].y, p.z - atoms[a].z);
        atomicAdd(&grid[i], atoms[a].w * rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z));
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    scatter<<<dim3((gSize * gSize * gSize + 255) / 256, 2), 256>>>(atoms, nAtoms, gs, gSize, grid);
}
