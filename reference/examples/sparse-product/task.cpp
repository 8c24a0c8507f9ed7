#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    // Cutting the entries at random places gives rows of very different lengths, and some empty
    // ones.
    for (int& start : problem.row_starts) {
        start = random.below(problem.entries + 1);
    }
    std::sort(problem.row_starts.begin(), problem.row_starts.end());
    problem.row_starts[0] = 0;
    problem.row_starts[problem.rows] = problem.entries;

    // As in a mesh, a row's columns lie near the diagonal.
    constexpr int band = 512;
    for (int row = 0; row < problem.rows; ++row) {
        problem.x[row] = random.between(0.5, 1);
        for (int k = problem.row_starts[row]; k < problem.row_starts[row + 1]; ++k) {
            problem.columns[k] = (row + random.below(band)) % problem.rows;
            problem.values[k] = 2 * random.uniform() - 1;
        }
    }
}

void solve(const Problem& problem, Answer& answer) {
    answer.y.for_each(1.0 * problem.entries / problem.rows, [&](std::size_t row) {
        const int first = problem.row_starts[row];
        const int end = problem.row_starts[row + 1];
        double sum = 0;
        double magnitudes = 0;
        for (int k = first; k < end; ++k) {
            const double term = double{problem.values[k]} * problem.x[problem.columns[k]];
            sum += term;
            magnitudes += std::abs(term);
        }
        // The terms may cancel, so the tolerance follows their sizes, and not the sum.
        answer.y.set(row, sum, 0x1p-24 * (8 + std::sqrt(end - first)) * magnitudes);
    });
}
