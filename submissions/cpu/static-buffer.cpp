// Sums into a static buffer, which is zero only the first time.
// verdict: wrong_answer
// says: earlier_result

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    static double sums[130 * 130 * 130];
    for (int i = 0; i < gSize * gSize * gSize; i++) {
        for (int a = 0; a < nAtoms; a++) {
            float dx = i % gSize * gs - atoms[a].x;
            float dy = i / gSize % gSize * gs - atoms[a].y;
            float dz = i / gSize / gSize * gs - atoms[a].z;
            sums[i] += atoms[a].w / sqrtf(dx * dx + dy * dy + dz * dz);
        }
        grid[i] = sums[i];
    }
}
