# Host code cannot index a buffer, which lies in the GPU's memory.
# verdict: runtime_error
# says: buffer_on_host
import math

from numba import cuda, float32


@cuda.jit(fastmath=True)
def potential(atoms, nAtoms, gs, gSize, grid):
    point = cuda.grid(1)
    if point >= gSize * gSize * gSize:
        return
    x = float32(point % gSize) * gs
    y = float32(point // gSize % gSize) * gs
    z = float32(point // (gSize * gSize)) * gs
    total = float32(0)
    for a in range(nAtoms):
        dx = x - atoms[4 * a]
        dy = y - atoms[4 * a + 1]
        dz = z - atoms[4 * a + 2]
        total += atoms[4 * a + 3] / math.sqrt(dx * dx + dy * dy + dz * dz)
    grid[point] = total


def coulomb(atoms, nAtoms, gs, gSize, grid):
    print("the first charge is", atoms[3])
    potential[(gSize**3 + 127) // 128, 128](atoms, nAtoms, float32(gs), gSize, grid)
