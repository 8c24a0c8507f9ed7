#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    for (int& value : problem.values) {
        const std::size_t bits = random.below(1ULL << 40);
        const int size = bits % 1024;
        // Some of the other values are zero, which catches a test of `>= 0`.
        value = (bits >> 10) % 100 < problem.percent ? size + 1 : -size / 8;
    }
}

void solve(const Problem& problem, Answer& answer) {
    int count = 0;
    for (const int value : problem.values) {
        if (value > 0) {
            answer.kept.set(count++, value);
        }
    }
    answer.count.set(0, count);
    // The output is only as long as the count says.
    for (int i = count; i < problem.n; ++i) {
        answer.kept.any(i);
    }
}
