// Step 3: up to 16 points an instruction, on one core.
//
// The sums stay in registers, and an estimated root with one Newton step replaces both the root and
// the division. cpu_slab_loop.hpp has the loop, for AVX-512, AVX2 and any other processor.
#include "reference/coulomb/kernels/cpu_slab.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the interface's names.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    using namespace espgrade;
    static const SlabKernel fastest = usable_slab_kernels().front();
    map_by_slabs(fastest, Cores::one, {atoms, static_cast<std::size_t>(nAtoms)}, gs, gSize, grid);
}
