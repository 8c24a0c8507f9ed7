// Step 4: the vector loop on all cores, each of which takes a few columns at a time.
//
// This is the CPU track's yardstick. Grades are shares of its speed, so a release never changes it.
#include "reference/coulomb/kernels/cpu_slab.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    using namespace espgrade;
    static const SlabKernel fastest = usable_slab_kernels().front();
    map_by_slabs(fastest, Cores::all, {atoms, static_cast<std::size_t>(nAtoms)}, gs, gSize, grid);
}
