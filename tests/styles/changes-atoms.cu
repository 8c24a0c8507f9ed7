// Turns the charges round in place, and the map back.
// verdict: memory_error
// emulator names: changed atoms[0]
#include "potential.h"

__global__ void flip(float* values, int count, int step) {
    if (flat_index() < count)
        values[flat_index() * step] *= -1;
}

void coulomb(PARAMETERS) {
    flip<<<parts(n, 128), 128>>>((float*)atoms + 3, n, 4);
    plain<<<parts(cube(size), 128), 128>>>(ARGUMENTS);
    flip<<<parts(cube(size), 128), 128>>>(grid, cube(size), 1);
}
