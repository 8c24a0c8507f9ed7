// Multilevel summation, which multilevel/split.hpp explains, or the direct sum where that is
// quicker.
#include "reference/coulomb/kernels/cpu_slab.hpp"
#include "reference/coulomb/multilevel/cpu_summation.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    using namespace espgrade;
    const std::span<const sAtom> all(atoms, nAtoms);
    if (const auto finest = multilevel::quickest_lattice(multilevel::cpu_costs, nAtoms, gSize)) {
        multilevel::add_map(*finest, all, gs, gSize, grid);
    } else {
        map_by_slabs(usable_slab_kernels().front(), Cores::all, all, gs, gSize, grid);
    }
}
