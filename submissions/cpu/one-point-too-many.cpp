// Has <= where < belongs.
// verdict: memory_error

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    for (int a = 0; a < nAtoms; a++)
        for (int i = 0; i <= gSize * gSize * gSize; i++) {
            float dx = i % gSize * gs - atoms[a].x;
            float dy = i / gSize % gSize * gs - atoms[a].y;
            float dz = i / gSize / gSize * gs - atoms[a].z;
            grid[i] += atoms[a].w / sqrtf(dx * dx + dy * dy + dz * dz);
        }
}
