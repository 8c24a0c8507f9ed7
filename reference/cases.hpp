#pragma once

#include "reference/problem.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

enum class Charges : std::uint8_t { mixed, positive, negative };

/// The recipe for a problem; a seed completes it.
struct Case {
    std::string name;
    int atom_count = 1;
    Grid grid;
    Charges charges = Charges::mixed;
    /// A real molecule, already inside the grid. Empty when the atoms come from the seed.
    std::vector<sAtom> molecule{};

    [[nodiscard]] double evaluations() const {
        return static_cast<double>(atom_count) * static_cast<double>(grid.points());
    }

    /// Whether any correct code, however slow, can be expected to finish it, also emulated.
    [[nodiscard]] bool is_small() const { return evaluations() <= 2e7 && grid.points() <= 400'000; }
};

/// "3 atoms on 17³ at spacing 0.3"
std::string describe(const Case& recipe);

struct CaseSet {
    std::vector<Case> checked;
    std::vector<Case> timed;
};

CaseSet default_gpu_cases();
CaseSet default_cpu_cases();

/// Has more points than one block can sensibly cover, so it shows whether the work is parallel.
Case parallelism_case();

} // namespace espgrade
