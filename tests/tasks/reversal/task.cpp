#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    for (short& value : problem.values) {
        value = static_cast<short>(random.below(30000));
    }
}

void solve(const Problem& problem, Answer& answer) {
    for (int i = 0; i < problem.n; ++i) {
        answer.values.set(i, problem.values[problem.n - 1 - i]);
    }
}
