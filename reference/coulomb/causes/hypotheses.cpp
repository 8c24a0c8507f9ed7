#include "reference/coulomb/causes/hypotheses.hpp"
#include "reference/random.hpp"
#include <cmath>
#include <fmt/core.h>
#include <utility>

namespace espgrade {
namespace {

std::optional<Cause> not_finite(const MapSample& sample) {
    const auto count =
        std::ranges::count_if(sample.wrong.map, [](float value) { return !std::isfinite(value); });
    if (std::cmp_not_equal(count, sample.wrong_points)) {
        return std::nullopt;
    }
    return Cause{"not_finite", "Every wrong point is NaN or infinite. The usual sources are a "
                               "distance of zero (a padding atom at the origin gives 0 / 0), the "
                               "root of a negative number, and memory that was never written."};
}

/// Small errors all over a map of few atoms, where nothing can be lost unnoticed.
std::optional<Cause> low_precision(std::span<const MapSample> samples) {
    constexpr double most_ratio = 4096;
    const auto worst_ratio = [](const MapSample& sample) {
        const std::size_t worst = sample.indices.front();
        return error_ratio(sample.wrong.map[worst], sample.wrong.expected[worst]);
    };
    const auto shown = std::ranges::find_if(samples, [](const MapSample& sample) {
        return sample.is_telling && sample.problem.atoms.size() <= 8 &&
               sample.wrong_points * 10 > sample.wrong.map.size();
    });
    if (shown == samples.end() ||
        std::ranges::any_of(samples, [&](const auto& s) { return worst_ratio(s) > most_ratio; })) {
        return std::nullopt;
    }
    return Cause{"low_precision",
                 fmt::format("Likely the precision is too low: the map of case {} is close "
                             "everywhere, but off by up to {:.0f} times what float needs. Half "
                             "precision or a rough root does this.",
                             shown->wrong.case_name, worst_ratio(*shown))};
}

std::optional<Cause> reproducing_all(Hypothesis* hypothesis, std::span<const MapSample> samples) {
    std::optional<Cause> guess;
    for (const MapSample& sample : samples) {
        const std::optional<Cause> fit = hypothesis(sample);
        if (!fit) {
            return std::nullopt;
        }
        if (!guess && sample.is_telling) {
            guess = fit;
        }
    }
    return guess;
}

} // namespace

MapSample::MapSample(const WrongMap& wrong_map)
    : wrong(wrong_map), problem(wrong.problem), indices{0},
      is_blank(std::ranges::all_of(wrong.map, [](float value) { return value == 0; })),
      is_telling(problem.grid.size >= 3 && !is_blank) {
    constexpr std::size_t most_evaluations = 2'000'000;
    constexpr std::size_t least_points = 64;
    const std::size_t points = wrong.map.size();
    const std::size_t affordable = std::max(most_evaluations / problem.atoms.size(), least_points);
    double worst_ratio = 0;
    for (std::size_t i = 0; i < points; ++i) {
        if (const double ratio = error_ratio(wrong.map[i], wrong.expected[i]);
            !wrong.expected[i].contains(wrong.map[i])) {
            ++wrong_points;
            indices.front() = ratio > worst_ratio ? i : indices.front();
            worst_ratio = std::max(worst_ratio, ratio);
        }
    }
    Random random(points);
    for (std::size_t i = 0; i < std::min(points, affordable); ++i) {
        indices.push_back(points <= affordable ? i : random.below(points));
        std::swap(indices.back(), indices[1 + random.below(i + 1)]);
    }
}

bool MapSample::follows(const std::function<Prediction(std::size_t)>& predict) const {
    return std::ranges::all_of(indices, [&](std::size_t index) {
        const Prediction prediction = predict(index);
        return std::abs(wrong.map[index] - prediction.value) <= prediction.tolerance;
    });
}

bool MapSample::answers(const MapProblem& other) const {
    // Most hypotheses fall at the first few points.
    for (const std::size_t count : {std::min<std::size_t>(indices.size(), 8), indices.size()}) {
        const std::vector<Interval<float>> exact =
            exact_points(other, std::span(indices).first(count));
        for (std::size_t i = 0; i < count; ++i) {
            const bool fits =
                std::abs(wrong.map[indices[i]] - exact[i].middle()) <= 2 * exact[i].radius();
            if (!fits) {
                return false;
            }
        }
    }
    return true;
}

double MapSample::distance(std::size_t index, const sAtom& atom) const {
    const GridPoint point = problem.grid.point_at(index);
    const double spacing = problem.grid.spacing;
    return std::hypot(point.x * spacing - atom.x, point.y * spacing - atom.y,
                      point.z * spacing - atom.z);
}

MapSample::Prediction MapSample::expected_at(std::size_t index) const {
    const Interval<float> accepted = wrong.expected[index];
    return {accepted.middle(), 2 * accepted.radius()};
}

std::optional<Cause> cause_of_wrong_maps(std::span<const WrongMap> failures) {
    const std::vector<MapSample> samples(failures.begin(), failures.end());
    std::optional<Cause> guess;
    if (std::ranges::all_of(samples, &MapSample::is_blank)) {
        guess = {"nothing_written", "Every wrong map is still all zero, so likely nothing ran, or "
                                    "the result was stored somewhere other than grid."};
    }
    for (Hypothesis* hypothesis :
         {not_finite, last_atoms_missing, first_atoms_missing, points_unwritten, axes_swapped,
          grid_moved, slices_misplaced, spacing_ignored, constant_factor, other_law,
          far_atoms_cut_off}) {
        guess = guess ? guess : reproducing_all(hypothesis, samples);
    }
    return guess ? guess : low_precision(samples);
}

} // namespace espgrade
