// The assignment's interface. espgrade includes this header ahead of every submission.
#ifndef ESPGRADE_COULOMB_H
#define ESPGRADE_COULOMB_H

// NOLINTBEGIN: the lecture fixes these names, and students expect the C headers' global ones.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

// A position and a charge.
struct alignas(16) sAtom {
    float x, y, z, w;
};

// Stores the sum of w / r over all atoms for every point of a cubic grid. Point (x, y, z) lies at
// (x*gs, y*gs, z*gs) and belongs in grid[z*gSize*gSize + y*gSize + x]. grid is zero on entry, and
// atoms must stay unchanged. On the CUDA track both are device pointers. For the OpenCL track,
// ASSIGNMENT.md has the signature.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid);
// NOLINTEND

#endif
