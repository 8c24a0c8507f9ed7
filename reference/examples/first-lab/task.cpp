#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    for (int i = 0; i < problem.n; ++i) {
        problem.a[i] = random.uniform();
        problem.b[i] = random.uniform();
    }
}

// One addition of floats has only one right result.
void solve(const Problem& problem, Answer& answer) {
    for (int i = 0; i < problem.n; ++i) {
        answer.c.set(i, problem.a[i] + problem.b[i]);
    }
}
