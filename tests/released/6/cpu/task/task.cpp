#include "problem.h" // espgrade makes it from task.toml.
#include "rule.cpp"

// Draw every number from `random`, so that a seed always gives the same inputs.
void make_inputs(Problem& problem, Random& random) {
    for (int i = 0; i < problem.n; ++i) {
        problem.x[i] = random.uniform();
        problem.y[i] = random.uniform();
    }
}

// Set every element of every output: to its exact value, and how far from that is still right.
void solve(const Problem& problem, Answer& answer) {
    for (int i = 0; i < problem.n; ++i) {
        const double product = scaled(problem.scale, problem.x[i]);
        // Each of the two roundings errs by up to 2⁻²⁴ of this sum.
        const double size = std::abs(product) + std::abs(problem.y[i]);
        answer.y.set(i, product + problem.y[i], 8 * 0x1p-24 * size);
    }
}
