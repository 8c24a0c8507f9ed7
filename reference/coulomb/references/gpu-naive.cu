// Step 5: one GPU thread a point.
//
// All threads read the same atom at once, so the loads are cheap. The exact root and division are
// not, and every thread repeats the arithmetic that it shares with its neighbours.

namespace {

__global__ void points(const sAtom* atoms, int atom_count, float spacing, int size, float* grid) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.z;
    if (x >= size || y >= size) {
        return;
    }
    float sum = 0;
    for (int a = 0; a < atom_count; ++a) {
        const float dx = x * spacing - atoms[a].x;
        const float dy = y * spacing - atoms[a].y;
        const float dz = z * spacing - atoms[a].z;
        sum += atoms[a].w / sqrtf(dx * dx + dy * dy + dz * dz);
    }
    grid[(static_cast<size_t>(z) * size + y) * size + x] = sum;
}

} // namespace

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const dim3 blocks((gSize + 31) / 32, (gSize + 7) / 8, gSize);
    points<<<blocks, dim3(32, 8)>>>(atoms, nAtoms, gs, gSize, grid);
}
