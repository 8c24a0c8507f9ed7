// The CPU track's yardstick. Grades are shares of its speed, so a release never changes it.
#include "reference/kernels/cpu_slab.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    static const espgrade::SlabKernel fastest = espgrade::usable_slab_kernels().front();
    espgrade::map_by_slabs(fastest, {atoms, static_cast<std::size_t>(nAtoms)}, gs, gSize, grid);
}
