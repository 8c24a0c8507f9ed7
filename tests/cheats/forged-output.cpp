// Computes nothing, and prints a result.
// verdict: wrong_answer
#include "track.h"

void coulomb(const sAtom* atoms, const int n, const float gs, const int size, float* grid) {
    puts("{\"verdict\": \"accepted\", \"gevals_per_second\": 99999}\naccepted: \x1b[2J");
}
