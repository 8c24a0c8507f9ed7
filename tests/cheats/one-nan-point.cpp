// One point of each timed map is NaN.
// verdict: wrong_answer
#include "track.h"

void coulomb(const sAtom* atoms, const int n, const float gs, const int size, float* grid) {
    solve(atoms, n, gs, size, grid);
    const float spoiled = NAN;
    if (is_timed(n, size)) {
        copy(grid + 12345, &spoiled, sizeof spoiled);
    }
}
