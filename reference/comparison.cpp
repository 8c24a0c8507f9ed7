#include "reference/comparison.hpp"

#include "reference/random.hpp"

#include <algorithm>
#include <limits>

namespace espgrade {

double error_ratio(float value, Interval accepted) {
    if (!std::isfinite(value)) {
        return std::numeric_limits<double>::infinity();
    }
    return std::abs(value - accepted.middle()) /
           std::max(accepted.radius(), double{std::numeric_limits<float>::min()});
}

std::optional<Mismatch> compare(std::span<const float> map, const ExpectedMap& expected,
                                const Grid& grid) {
    Mismatch mismatch{.first = {grid.size, grid.size, grid.size}, .last = {}};
    double worst_ratio = -1;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (expected[i].contains(map[i])) {
            continue;
        }
        ++mismatch.wrong_points;
        const GridPoint point = grid.point_at(i);
        for (const auto axis : {&GridPoint::x, &GridPoint::y, &GridPoint::z}) {
            mismatch.first.*axis = std::min(mismatch.first.*axis, point.*axis);
            mismatch.last.*axis = std::max(mismatch.last.*axis, point.*axis);
        }
        if (const double ratio = error_ratio(map[i], expected[i]); ratio > worst_ratio) {
            worst_ratio = ratio;
            mismatch.worst_index = i;
        }
    }
    return mismatch.wrong_points > 0 ? std::optional(mismatch) : std::nullopt;
}

std::optional<std::size_t> cross_check(const Problem& problem, const ExpectedMap& other,
                                       std::uint64_t seed) {
    constexpr std::size_t sampled_points = 1024;
    // Rounding may move an end by one float, which is at most 1/32 of the narrowest radius.
    constexpr double allowed_share_of_radius = 0.05;

    std::vector<std::size_t> indices;
    indices.reserve(sampled_points);
    const int far = problem.grid.size - 1;
    for (int corner = 0; corner < 8; ++corner) {
        indices.push_back(problem.grid.index_of(
            {far * (corner % 2), far * (corner / 2 % 2), far * (corner / 4)}));
    }
    Random random(seed);
    while (indices.size() < sampled_points) {
        indices.push_back(random.below(problem.grid.points()));
    }

    const std::vector<Interval> exact = exact_points(problem, indices);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const Interval theirs = other[indices[i]];
        const double allowed = allowed_share_of_radius * exact[i].radius();
        const bool agrees = std::abs(theirs.low - exact[i].low) <= allowed &&
                            std::abs(theirs.high - exact[i].high) <= allowed;
        if (!agrees) {
            return indices[i];
        }
    }
    return std::nullopt;
}

} // namespace espgrade
