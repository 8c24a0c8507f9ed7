#pragma once

#include "leaderboard/records/timing.hpp"
#include "leaderboard/rubric/rubric.hpp"

#include <span>
#include <vector>

namespace espgrade {

struct Placing {
    int rank = 0;
    double gevals_per_second = 0; ///< That of the fastest in the tie.
    double full_bonus = 0;        ///< If that speed earns all the efficiency points.
};

/// The share by which a speed may trail a group's fastest and still tie. It is one figure for the
/// class, its median uncertainty if that is above the rubric's: were it each entrant's own,
/// unsteady code would tie with faster code.
double tie_tolerance(std::span<const Speed> entrants, const Rubric& rubric);

/// One placing for each entrant, in the entrants' order.
std::vector<Placing> place(std::span<const Speed> entrants, const Rubric& rubric);

double bonus_of(const Placing& placing, double efficiency_share, const Rubric& rubric);

} // namespace espgrade
