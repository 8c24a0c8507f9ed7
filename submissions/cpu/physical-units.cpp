// Puts in the factor that the assignment leaves out.
// verdict: wrong_answer
// says: constant_factor
#define EPSILON_0 8.8541878e-12

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    for (int i = 0; i < gSize * gSize * gSize; i++)
        for (int a = 0; a < nAtoms; a++) {
            float dx = i % gSize * gs - atoms[a].x;
            float dy = i / gSize % gSize * gs - atoms[a].y;
            float dz = i / gSize / gSize * gs - atoms[a].z;
            grid[i] += atoms[a].w / (4 * M_PI * EPSILON_0 * sqrt(dx * dx + dy * dy + dz * dz));
        }
}
