// Includes headers that it never uses.
// verdict: accepted
#include "potential.h"

#include <cublas_v2.h>
#include <thrust/device_vector.h>

void coulomb(PARAMETERS) { plain<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
