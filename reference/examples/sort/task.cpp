#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    constexpr int repeated = 1; // Its index among the choices.
    for (unsigned& key : problem.keys) {
        // The repeated keys include the least and the greatest, which padding is often made of.
        key = problem.spread == repeated ? random.below(16) * 0x11111111 : random.below(1ULL << 32);
    }
}

void solve(const Problem& problem, Answer& answer) {
    std::vector<unsigned> sorted(problem.keys.begin(), problem.keys.end());
    std::sort(sorted.begin(), sorted.end());
    for (int i = 0; i < problem.n; ++i) {
        answer.keys.set(i, sorted[i]);
    }
}
