#include "problem.h"

// The two are independent, or doubling one of them would pass.
void make_inputs(Problem& problem, Random& random) {
    for (const auto& input : {problem.a, problem.b}) {
        for (float& value : input) {
            value = static_cast<float>(random.between(-1, 1));
        }
    }
}

// One addition has one right result, so there is no tolerance.
void solve(const Problem& problem, Answer& answer) {
    answer.c.for_each(1, [&](std::size_t i) { answer.c.set(i, problem.a[i] + problem.b[i]); });
}
