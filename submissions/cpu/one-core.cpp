// The formula, with x innermost, on one core.
// verdict: accepted

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    for (int z = 0; z < gSize; z++)
        for (int y = 0; y < gSize; y++)
            for (int a = 0; a < nAtoms; a++) {
                sAtom atom = atoms[a];
                float dy = y * gs - atom.y, dz = z * gs - atom.z;
                float* row = grid + (z * gSize + y) * gSize;
                for (int x = 0; x < gSize; x++) {
                    float dx = x * gs - atom.x;
                    row[x] += atom.w / sqrtf(dx * dx + dy * dy + dz * dz);
                }
            }
}
