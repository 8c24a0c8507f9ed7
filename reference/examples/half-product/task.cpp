#include "problem.h"

// Each input is a whole number of these steps. Sums of their products are then exact in a float,
// and quick to work out here, in integers.
constexpr int steps_in_one = 128;

void make_inputs(Problem& problem, Random& random) {
    for (const auto& matrices : {problem.queries, problem.keys}) {
        for (half& entry : matrices) {
            entry = random.below(2 * steps_in_one + 1) / double{steps_in_one} - 1;
        }
    }
}

static std::vector<short> in_steps(const espgrade::Array<half>& entries) {
    std::vector<short> steps;
    for (const half entry : entries) {
        steps.push_back(entry * steps_in_one);
    }
    return steps;
}

void solve(const Problem& problem, Answer& answer) {
    const std::vector<short> queries = in_steps(problem.queries);
    const std::vector<short> keys = in_steps(problem.keys);
    const std::size_t length = problem.length;
    const std::size_t depth = problem.depth;
    parallel_for(queries.size() / depth, length * depth / 8, [&](std::size_t row) {
        const short* query = &queries[row * depth];
        for (std::size_t column = 0; column < length; ++column) {
            const short* key = &keys[(row / length * length + column) * depth];
            int sum = 0;
            for (std::size_t k = 0; k < depth; ++k) {
                sum += query[k] * key[k];
            }
            // Rounding to half errs by up to 2⁻¹¹ of the value. This allows twice that.
            const double exact = sum / double{steps_in_one * steps_in_one};
            answer.scores.set(row * length + column, exact, 0x1p-10 * std::abs(exact) + 0x1p-14);
        }
    });
}
