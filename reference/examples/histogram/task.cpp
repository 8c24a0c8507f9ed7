#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    constexpr int skewed = 1; // Its index among the choices.
    const std::size_t favourite = random.below(256);
    std::size_t bits = 0;
    for (int i = 0; i < problem.n; ++i) {
        // One draw serves six bytes, which keeps large cases quick to make.
        bits = i % 6 == 0 ? random.below(1ULL << 60) : bits >> 10;
        const bool is_favourite = problem.spread == skewed && (bits & 0x300) != 0;
        problem.bytes[i] = is_favourite ? favourite : bits % 256;
    }
}

void solve(const Problem& problem, Answer& answer) {
    std::vector<unsigned> counts(256);
    for (const unsigned char byte : problem.bytes) {
        ++counts[byte];
    }
    for (int value = 0; value < 256; ++value) {
        answer.counts.set(value, counts[value]);
    }
}
