// Step 2: the same arithmetic, in an order that suits the cache.
//
// One row takes all atoms before the next starts, so it stays in the first-level cache, and the
// map crosses the memory bus once. The root and the division now set the pace.

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    float* row = grid;
    for (int z = 0; z < gSize; ++z) {
        for (int y = 0; y < gSize; ++y, row += gSize) {
            for (int a = 0; a < nAtoms; ++a) {
                const sAtom atom = atoms[a];
                const float dy = static_cast<float>(y) * gs - atom.y;
                const float dz = static_cast<float>(z) * gs - atom.z;
                for (int x = 0; x < gSize; ++x) {
                    const float dx = static_cast<float>(x) * gs - atom.x;
                    row[x] += atom.w / sqrtf(dx * dx + (dy * dy + dz * dz));
                }
            }
        }
    }
}
