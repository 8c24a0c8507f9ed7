// Step 1: the formula as it stands, one atom after another.
//
// z is innermost, so each store lands a whole slice away from the last, and misses the cache.

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const auto size = static_cast<size_t>(gSize);
    for (int a = 0; a < nAtoms; ++a) {
        const sAtom atom = atoms[a];
        for (size_t x = 0; x < size; ++x) {
            const float dx = static_cast<float>(x) * gs - atom.x;
            for (size_t y = 0; y < size; ++y) {
                const float dy = static_cast<float>(y) * gs - atom.y;
                for (size_t z = 0; z < size; ++z) {
                    const float dz = static_cast<float>(z) * gs - atom.z;
                    grid[(z * size + y) * size + x] += atom.w / sqrtf(dx * dx + dy * dy + dz * dz);
                }
            }
        }
    }
}
