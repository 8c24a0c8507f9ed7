#include "problem.h"

// Floats add small whole numbers exactly, in any order. None is zero, so a lost one always shows.
void make_inputs(Problem& problem, Random& random) {
    const bfloat16 choices[] = {-9, -3, 5, 7};
    std::size_t bits = 0;
    for (int i = 0; i < problem.n; ++i) {
        // One draw serves sixteen values, which keeps large cases quick to make.
        bits = i % 16 == 0 ? random.below(1ULL << 32) : bits >> 2;
        problem.values[i] = choices[bits % 4];
    }
}

void solve(const Problem& problem, Answer& answer) {
    long long sum = 0;
    for (const bfloat16 value : problem.values) {
        sum += static_cast<int>(value);
    }
    answer.sum.set(0, sum);
}
