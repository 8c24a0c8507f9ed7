#include "bound.h"

// With both signs, an element is small beside its terms, and one lost term shows.
void make_inputs(Problem& problem, Random& random) {
    for (const auto& matrix : {problem.A, problem.B}) {
        for (float& value : matrix) {
            value = static_cast<float>(random.between(-1, 1));
        }
    }
}

void solve(const Problem& problem, Answer& answer) {
    const std::size_t width = problem.Width;
    answer.C.for_each(problem.Width, [&](std::size_t i) {
        double sum = 0;
        double magnitudes = 0;
        for (std::size_t k = 0; k < width; ++k) {
            const double term =
                double{problem.A[i / width * width + k]} * problem.B[k * width + i % width];
            sum += term;
            magnitudes += std::abs(term);
        }
        answer.C.set(i, sum, tolerance(problem.Width, magnitudes));
    });
}
