// Each lane loads an atom, and a ballot says which to pass round.
// verdict: accepted
#include "potential.h"

__global__ void kernel(PARAMETERS) {
    float sum = 0;
    for (int a = threadIdx.x % warpSize; __any_sync(~0u, a < n); a += warpSize) {
        const sAtom own = atoms[min(a, n - 1)];
        for (unsigned rest = __ballot_sync(~0u, a < n); rest != 0; rest &= rest - 1) {
            const int from = __ffs(rest) - 1;
            sum += term(sAtom{__shfl_sync(~0u, own.x, from), __shfl_sync(~0u, own.y, from),
                              __shfl_sync(~0u, own.z, from), __shfl_sync(~0u, own.w, from)},
                        flat_index(), gs, size);
        }
    }
    if (flat_index() < cube(size))
        grid[flat_index()] = sum;
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 128), 128>>>(ARGUMENTS); }
