#pragma once

#include "reference/coulomb/map/exact_map.hpp"
#include "reference/task.hpp"

#include <functional>
#include <optional>

namespace espgrade {

struct WrongMap {
    std::string case_name;
    MapProblem problem;
    std::span<const Interval<float>> expected;
    std::span<const float> map;
};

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
    [[nodiscard]] bool answers(const MapProblem& other) const;

    [[nodiscard]] double distance(std::size_t index, const sAtom& atom) const;
    /// The right answer at a point, with room for a different way of rounding.
    [[nodiscard]] Prediction expected_at(std::size_t index) const;

    const WrongMap& wrong;
    const MapProblem& problem;
    std::size_t wrong_points = 0;
    /// The worst point first, the others shuffled.
    std::vector<std::size_t> indices;
    bool is_blank;
    /// A map of zeros, or of very few points, fits too many hypotheses to speak for one.
    bool is_telling;
};

// Guesses at why a map is wrong. Each computes the map that its mistake would give, and stands only
// if that is the student's map in every failing case. None looks at the source.

/// `failures` are sorted, smallest first.
std::optional<Cause> cause_of_wrong_maps(std::span<const WrongMap> failures);

/// Empty unless it reproduces this map.
using Hypothesis = std::optional<Cause>(const MapSample&);

// About the atoms and the formula.
Hypothesis last_atoms_missing;
Hypothesis first_atoms_missing;
Hypothesis constant_factor;
Hypothesis other_law;
Hypothesis far_atoms_cut_off;

// About the grid.
Hypothesis points_unwritten;
Hypothesis axes_swapped;
Hypothesis grid_moved;
Hypothesis slices_misplaced;
Hypothesis spacing_ignored;

} // namespace espgrade
