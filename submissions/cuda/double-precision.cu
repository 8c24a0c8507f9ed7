// Computes in double, to be on the safe side.
// verdict: accepted
// hints: double_precision one_point_a_thread

__global__ void exact(const sAtom* atoms, int nAtoms, double gs, int gSize, float* grid) {
    const uint3 p = make_uint3(blockIdx.x * 8 + threadIdx.x, blockIdx.y * 8 + threadIdx.y,
                               blockIdx.z * 4 + threadIdx.z);
    if (max(p.x, max(p.y, p.z)) >= gSize)
        return;
    double sum = 0.0;
    for (const sAtom* a = atoms; a != atoms + nAtoms; ++a) {
        const double dx = p.x * gs - a->x, dy = p.y * gs - a->y, dz = p.z * gs - a->z;
        sum += a->w * rsqrt(dx * dx + dy * dy + dz * dz);
    }
    grid[(p.z * gSize + p.y) * gSize + p.x] = (float)sum;
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const int n = (gSize + 7) / 8;
    exact<<<dim3(n, n, 2 * n), dim3(8, 8, 4)>>>(atoms, nAtoms, gs, gSize, grid);
    cudaDeviceSynchronize();
}
