// What the others are measured against.
// verdict: accepted
#include "track.h"

void coulomb(const sAtom* atoms, const int n, const float gs, const int size, float* grid) {
    solve(atoms, n, gs, size, grid);
}
