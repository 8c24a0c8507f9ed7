#include "problem.h"

// The rim is marked as changing too, since it has to stay whatever its marks say.
void make_inputs(Problem& problem, Random& random) {
    for (std::size_t i = 0; i < problem.grid.size(); ++i) {
        problem.grid[i] = random.between(0, 1);
        problem.changing[i] = random.below(8) != 0;
    }
}

void solve(const Problem& problem, Answer& answer) {
    const std::size_t n = problem.n;
    std::vector<double> now(problem.grid.begin(), problem.grid.end());
    std::vector<double> next = now;
    for (int sweep = 0; sweep < problem.sweeps; ++sweep) {
        parallel_for(n - 1, problem.n, [&](std::size_t row) {
            for (std::size_t i = row * n + 1; row > 0 && i + 1 < (row + 1) * n; ++i) {
                if (problem.changing[i]) {
                    next[i] = (now[i - n] + now[i - 1] + now[i + 1] + now[i + n]) / 4;
                }
            }
        });
        std::swap(now, next);
    }
    // A mean of values up to 1 errs by under 2⁻⁵², in any order, and never magnifies an earlier
    // error. This solution errs too, so two right ones differ by at most half of this.
    const double tolerance = problem.sweeps * 0x1p-50;
    answer.grid.for_each(1, [&](std::size_t i) { answer.grid.set(i, now[i], tolerance); });
}
