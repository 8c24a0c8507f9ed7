#pragma once

#include "harness/diagnosis/wrong_map.hpp"

namespace espgrade {

/// The points of a wrong map at which hypotheses are tested: all, where that is cheap.
struct MapSample {
    explicit MapSample(const WrongMap& wrong_map);

    /// What a hypothesis predicts at one point.
    struct Prediction {
        double value;
        double tolerance;
    };

    [[nodiscard]] bool follows(const std::function<Prediction(std::size_t index)>& predict) const;
    /// Whether the map is the right answer to this other problem.
    [[nodiscard]] bool answers(const Problem& other) const;

    [[nodiscard]] double distance(std::size_t index, const sAtom& atom) const;
    /// The right answer at a point, with room for a different way of rounding.
    [[nodiscard]] Prediction expected_at(std::size_t index) const;

    const WrongMap& wrong;
    const Problem& problem;
    /// The worst point first, the others shuffled.
    std::vector<std::size_t> indices;
    bool is_blank;
    /// A map of zeros, or of very few points, fits too many hypotheses to speak for one.
    bool is_telling;
};

} // namespace espgrade
