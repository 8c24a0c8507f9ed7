#include "reference/comparison.hpp"

#include "reference/random.hpp"

#include <algorithm>
#include <future>
#include <limits>

namespace espgrade {
namespace {

/// The device stands idle while a timed map is checked, so a large one is shared among threads.
bool is_right(std::span<const float> map, const ExpectedMap& expected) {
    constexpr std::size_t points_worth_a_thread = 400'000;
    constexpr std::size_t most_threads = 8;
    const std::size_t parts =
        std::clamp<std::size_t>(expected.size() / points_worth_a_thread, 1, most_threads);
    const auto part_is_right = [&](std::size_t part) {
        const std::size_t end = expected.size() * (part + 1) / parts;
        for (std::size_t i = expected.size() * part / parts; i < end; ++i) {
            if (!expected[i].contains(map[i])) {
                return false;
            }
        }
        return true;
    };
    std::vector<std::future<bool>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(std::async(std::launch::async, part_is_right, part));
    }
    return part_is_right(0) && std::ranges::all_of(others, &std::future<bool>::get);
}

} // namespace

double error_ratio(float value, Interval accepted) {
    if (!std::isfinite(value)) {
        return std::numeric_limits<double>::infinity();
    }
    return std::abs(value - accepted.middle()) /
           std::max(accepted.radius(), double{std::numeric_limits<float>::min()});
}

std::optional<Mismatch> compare(std::span<const float> map, const ExpectedMap& expected,
                                const Grid& grid) {
    if (is_right(map, expected)) {
        return std::nullopt;
    }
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
    return mismatch;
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
