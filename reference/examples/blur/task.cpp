#include "problem.h"

#include <array>

constexpr int radius = 3;

void make_inputs(Problem& problem, Random& random) {
    // Uneven weights show it if a solution reads its window backwards.
    double total = 0;
    for (float& weight : problem.weights) {
        total += weight = random.between(0.2, 1);
    }
    for (float& weight : problem.weights) {
        weight /= total;
    }
    for (int y = 0; y < problem.height; ++y) {
        for (int x = 0; x < problem.width; ++x) {
            const std::size_t noise = random.below(1ULL << 32);
            uchar4 pixel = make_uchar4(noise, noise >> 8, noise >> 16, noise >> 24);
            // A picture gets only a little grain, which is enough to give each seed its own answer.
            if (problem.file.width > 0) {
                const auto [red, green, blue, alpha] = problem.file.pixel(x, y);
                pixel = make_uchar4(red ^ pixel.x % 16, green ^ pixel.y % 16, blue ^ pixel.z % 16,
                                    alpha ^ pixel.w % 16);
            }
            problem.image[y * problem.width + x] = pixel;
        }
    }
}

void solve(const Problem& problem, Answer& answer) {
    const int width = problem.width;
    parallel_for(problem.height, 100.0 * width, [&](int y) {
        std::vector<std::array<double, 4>> columns(width);
        for (int k = -radius; k <= radius; ++k) {
            const uchar4* row = &problem.image[std::clamp(y + k, 0, problem.height - 1) * width];
            const double weight = problem.weights[k + radius];
            for (int x = 0; x < width; ++x) {
                columns[x][0] += weight * row[x].x;
                columns[x][1] += weight * row[x].y;
                columns[x][2] += weight * row[x].z;
                columns[x][3] += weight * row[x].w;
            }
        }
        for (int x = 0; x < width; ++x) {
            std::array<double, 4> sum{};
            for (int k = -radius; k <= radius; ++k) {
                for (int channel = 0; channel < 4; ++channel) {
                    sum[channel] += problem.weights[k + radius] *
                                    columns[std::clamp(x + k, 0, width - 1)][channel];
                }
            }
            // A little over one level lets a solution round either way, after its own rounding
            // errors.
            answer.blurred.set(y * width + x, {sum[0], sum[1], sum[2], sum[3]}, 1.01);
        }
    });
}
