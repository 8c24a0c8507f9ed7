#include "harness/diagnosis/hypotheses.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace espgrade {
namespace {

std::optional<Guess> not_finite(const MapSample& sample) {
    const auto count =
        std::ranges::count_if(sample.wrong.map, [](float value) { return !std::isfinite(value); });
    if (std::cmp_not_equal(count, sample.wrong.mismatch.wrong_points)) {
        return std::nullopt;
    }
    return Guess{"not_finite", "Every wrong point is NaN or infinite. The usual sources are a "
                               "distance of zero (a padding atom at the origin gives 0 / 0), the "
                               "root of a negative number, and memory that was never written."};
}

/// Small errors all over a map of few atoms, where nothing can be lost unnoticed.
std::optional<Guess> low_precision(std::span<const MapSample> samples) {
    constexpr double most_ratio = 4096;
    const auto worst_ratio = [](const MapSample& sample) {
        const std::size_t worst = sample.wrong.mismatch.worst_index;
        return error_ratio(sample.wrong.map[worst], sample.wrong.question->expected[worst]);
    };
    const auto shown = std::ranges::find_if(samples, [](const MapSample& sample) {
        return sample.is_telling && sample.problem.atoms.size() <= 8 &&
               sample.wrong.mismatch.wrong_points * 10 > sample.wrong.map.size();
    });
    if (shown == samples.end() ||
        std::ranges::any_of(samples, [&](const auto& s) { return worst_ratio(s) > most_ratio; })) {
        return std::nullopt;
    }
    return Guess{"low_precision",
                 fmt::format("Likely the precision is too low: the map of case {} is close "
                             "everywhere, but off by up to {:.0f} times what float needs. Half "
                             "precision or a rough root does this.",
                             shown->wrong.question->recipe.name, worst_ratio(*shown))};
}

std::optional<Guess> reproducing_all(Hypothesis* hypothesis, std::span<const MapSample> samples) {
    std::optional<Guess> guess;
    for (const MapSample& sample : samples) {
        const std::optional<Guess> fit = hypothesis(sample);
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

std::optional<Note> likely_cause(std::span<const WrongMap> failures) {
    const std::vector<MapSample> samples(failures.begin(), failures.end());
    std::optional<Guess> guess;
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
    guess = guess ? guess : low_precision(samples);
    if (!guess) {
        return std::nullopt;
    }
    return Note{NoteKind::cause, guess->code, guess->text};
}

} // namespace espgrade
