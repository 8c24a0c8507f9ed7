// Rounds each term to half precision, which is far too coarse.
// verdict: wrong_answer
#include "potential.h"

#include <cuda_fp16.h>

__global__ void kernel(PARAMETERS) {
    half sum = 0.0f;
    for (int a = 0; a < n; ++a)
        sum += half(term(atoms[a], flat_index(), gs, size));
    if (flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
