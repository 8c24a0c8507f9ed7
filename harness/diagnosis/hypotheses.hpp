// Guesses at why a map is wrong. Each computes the map that its mistake would give, and stands only
// if that is the student's map in every failing case. None looks at the source.
#pragma once

#include "harness/diagnosis/map_sample.hpp"

namespace espgrade {

/// `failures` are sorted, smallest first.
std::optional<Note> likely_cause(std::span<const WrongMap> failures);

struct Guess {
    std::string code;
    std::string text;
};

/// Empty unless it reproduces this map.
using Hypothesis = std::optional<Guess>(const MapSample&);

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
