// The fastest reference that evaluates every pair.
#include "reference/coulomb/kernels/gpu_direct_sum.cuh"

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    mixed_roots::add_map(atoms, nAtoms, gs, gSize, grid);
}
