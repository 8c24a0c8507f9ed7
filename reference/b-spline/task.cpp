#include "problem.h"

#include <numbers>

namespace {

/// Filters `count` lines that lie side by side, whose elements are `step` apart.
void filter(double* first, std::size_t length, std::size_t step, std::size_t count) {
    const double z = std::numbers::sqrt3 - 2;
    // The terms beyond these are under 10⁻²².
    constexpr std::size_t start_terms = 40;
    const auto each = [&](std::size_t j, auto update) {
        for (double* at = first + j * step; at < first + j * step + count; ++at) {
            *at = update(at);
        }
    };
    each(0, [&](const double* at) {
        double sum = 0;
        for (std::size_t j = start_terms; j-- > 0;) {
            sum = z * (sum + at[j * step]);
        }
        return 6 * (*at + sum);
    });
    for (std::size_t j = 1; j < length; ++j) {
        each(j, [&](const double* at) { return 6 * *at + z * *(at - step); });
    }
    each(length - 1, [&](const double* at) { return *at * z / (z - 1); });
    for (std::size_t j = length - 1; j-- > 0;) {
        each(j, [&](const double* at) { return z * (at[step] - *at); });
    }
}

} // namespace

void make_inputs(Problem& problem, Random& random) {
    for (float& pixel : problem.in) {
        pixel = random.uniform();
    }
}

void solve(const Problem& problem, Answer& answer) {
    constexpr std::size_t strip = 128;
    const std::size_t x = problem.x;
    const std::size_t y = problem.y;
    std::vector<double> image(problem.in.begin(), problem.in.end());
    parallel_for(y, problem.x, [&](std::size_t row) { filter(&image[row * x], x, 1, 1); });
    parallel_for(x / strip, 1.0 * strip * problem.y,
                 [&](std::size_t part) { filter(&image[part * strip], y, x, strip); });
    // The course's own tolerance. Floats err by 2·10⁻⁶, and it leaves room to drop far terms.
    answer.out.for_each(1, [&](std::size_t i) { answer.out.set(i, image[i], 1e-4); });
}
