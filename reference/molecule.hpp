#pragma once

#include "reference/cases.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// The same case and seed give the same atoms on every machine.
Problem make_problem(const Case& recipe, std::uint64_t seed);

/// A case that holds a real molecule, centred in a grid just wide enough for it.
Case molecule_case(std::string name, std::vector<sAtom> atoms, int grid_size);

} // namespace espgrade
