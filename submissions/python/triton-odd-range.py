# The length of tl.arange has to be a power of two.
# verdict: compile_error
import triton
import triton.language as tl


@triton.jit
def potential(atoms, nAtoms, gs, gSize, grid, POINTS: tl.constexpr):
    point = tl.program_id(0) * POINTS + tl.arange(0, POINTS)
    x = (point % gSize) * gs
    y = (point // gSize % gSize) * gs
    z = (point // (gSize * gSize)) * gs
    total = tl.zeros((POINTS,), tl.float32)
    for a in range(nAtoms):
        dx = x - tl.load(atoms + 4 * a)
        dy = y - tl.load(atoms + 4 * a + 1)
        dz = z - tl.load(atoms + 4 * a + 2)
        total += tl.load(atoms + 4 * a + 3) * tl.rsqrt(dx * dx + dy * dy + dz * dz)
    tl.store(grid + point, total, mask=point < gSize * gSize * gSize)


def coulomb(atoms, nAtoms, gs, gSize, grid):
    potential[(triton.cdiv(gSize**3, 500),)](atoms, nAtoms, gs, gSize, grid, POINTS=500)
