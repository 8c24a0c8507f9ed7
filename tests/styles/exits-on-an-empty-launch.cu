// The count of blocks is rounded down to 0, and the code's own check ends the program.
// verdict: runtime_error
// causes: failed_launch
#include "potential.h"

void coulomb(PARAMETERS) {
    plain<<<cube(size) / 128, 128>>>(ARGUMENTS);
    if (cudaGetLastError() != cudaSuccess)
        exit(1);
}
