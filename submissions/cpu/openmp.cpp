// All cores share the points, and the compiler vectorises the sum over the atoms.
// verdict: accepted

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
#pragma omp parallel for
    for (int i = 0; i < gSize * gSize * gSize; i++) {
        const float x = i % gSize * gs, y = i / gSize % gSize * gs, z = i / gSize / gSize * gs;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int a = 0; a < nAtoms; a++) {
            const float dx = x - atoms[a].x, dy = y - atoms[a].y, dz = z - atoms[a].z;
            sum += atoms[a].w / sqrtf(dx * dx + dy * dy + dz * dz);
        }
        grid[i] = sum;
    }
}
