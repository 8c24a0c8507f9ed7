# Loads the next tile while other threads still read this one. A simulator only sees wrong maps.
# verdict: data_race
# emulated: wrong_answer
import math

from numba import cuda, float32

TILE = 64
NUMBERS = 4 * TILE


@cuda.jit
def potential(atoms, nAtoms, gs, gSize, grid):
    tile = cuda.shared.array(NUMBERS, float32)
    point = cuda.grid(1)
    x = (point % gSize) * gs
    y = (point // gSize % gSize) * gs
    z = (point // (gSize * gSize)) * gs
    total = 0.0
    for base in range(0, nAtoms, TILE):
        count = min(TILE, nAtoms - base)
        for i in range(cuda.threadIdx.x, 4 * count, TILE):
            tile[i] = atoms[4 * base + i]
        cuda.syncthreads()
        for a in range(count):
            dx = x - tile[4 * a]
            dy = y - tile[4 * a + 1]
            dz = z - tile[4 * a + 2]
            total += tile[4 * a + 3] / math.sqrt(dx * dx + dy * dy + dz * dz)
    if point < gSize * gSize * gSize:
        grid[point] = total


def coulomb(atoms, nAtoms, gs, gSize, grid):
    potential[(gSize**3 + TILE - 1) // TILE, TILE](atoms, nAtoms, gs, gSize, grid)
