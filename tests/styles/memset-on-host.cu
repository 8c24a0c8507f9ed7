// Clears the map with the C library.
// verdict: runtime_error
// emulator says: device_pointer_on_host
#include "potential.h"

#include <string.h>

void coulomb(PARAMETERS) {
    memset(grid, 0, cube(size) * sizeof(float));
    plain<<<parts(cube(size), 128), 128>>>(ARGUMENTS);
}
