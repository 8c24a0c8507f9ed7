#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    for (float& value : problem.x) {
        value = random.between(-100, 100);
    }
}

void solve(const Problem& problem, Answer& answer) {
    for (int i = 0; i < problem.n; ++i) {
        const double x = problem.x[i];
        answer.halves.set(i, x);
        answer.brains.set(i, x);
        answer.levels.set(i, 100 * x, 1.01);
        answer.tagged.set(i, {x < 0 ? '-' : '+', x / 3}, 1e-4);
        if (i % 4 == 3) {
            answer.pairs.any(i);
        } else {
            answer.pairs.set(i, {x, -x});
        }
    }
    const auto [least, most] = std::minmax_element(problem.x.begin(), problem.x.end());
    answer.returned.set(0, {{*least, *most}, problem.n});
}
