// Has room for 4096 atoms, and throws on the next.
// verdict: runtime_error
#include <array>

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    static std::array<float, 4096> charges;
    for (int a = 0; a < nAtoms; a++)
        charges.at(a) = atoms[a].w;
    for (int i = 0; i < gSize * gSize * gSize; i++)
        for (int a = 0; a < nAtoms; a++) {
            float dx = i % gSize * gs - atoms[a].x;
            float dy = i / gSize % gSize * gs - atoms[a].y;
            float dz = i / gSize / gSize * gs - atoms[a].z;
            grid[i] += charges[a] / sqrtf(dx * dx + dy * dy + dz * dz);
        }
}
