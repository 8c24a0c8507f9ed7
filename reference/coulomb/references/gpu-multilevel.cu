// Multilevel summation, which multilevel/split.hpp explains, or the direct sum where that is
// quicker.
#include "reference/coulomb/kernels/gpu_direct_sum.cuh"
#include "reference/coulomb/multilevel/gpu_summation.cuh"

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    using namespace espgrade::multilevel;
    // It holds tables and scratch memory for the last call's sizes, and nothing of its atoms.
    static std::optional<GpuSummation> summation;
    if (!summation || !summation->fits(nAtoms, gSize)) {
        summation.reset();
        try {
            if (const std::optional<Lattice> finest = quickest_lattice(gpu_costs, nAtoms, gSize)) {
                summation.emplace(*finest, nAtoms, gSize);
            }
        } catch (const std::bad_alloc&) {
            cudaGetLastError(); // The direct sum needs no memory, so this is no failure.
        }
    }
    if (summation) {
        summation->add_map(atoms, gs, grid);
    } else {
        mixed_roots::add_map(atoms, nAtoms, gs, gSize, grid);
    }
}
