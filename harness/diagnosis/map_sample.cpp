#include "harness/diagnosis/map_sample.hpp"

#include "reference/random.hpp"

#include <cmath>

namespace espgrade {

MapSample::MapSample(const WrongMap& wrong_map)
    : wrong(wrong_map), problem(wrong.question->problem), indices{wrong.mismatch.worst_index},
      is_blank(std::ranges::all_of(wrong.map, [](float value) { return value == 0; })),
      is_telling(problem.grid.size >= 3 && !is_blank) {
    constexpr std::size_t most_evaluations = 2'000'000;
    constexpr std::size_t least_points = 64;
    const std::size_t points = wrong.map.size();
    const std::size_t affordable = std::max(most_evaluations / problem.atoms.size(), least_points);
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

bool MapSample::answers(const Problem& other) const {
    // Most hypotheses fall at the first few points.
    for (const std::size_t count : {std::min<std::size_t>(indices.size(), 8), indices.size()}) {
        const std::vector<Interval> exact = exact_points(other, std::span(indices).first(count));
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
    const Interval accepted = wrong.question->expected[index];
    return {accepted.middle(), 2 * accepted.radius()};
}

} // namespace espgrade
