# The tests put this kernel before each of the other files here.
# verdict: accepted
import cupy
from cupy import float32, int32

potential = cupy.RawKernel(
    """
extern "C" __global__ void potential(const float4* atoms, int n, float gs, int size, float* grid) {
    const int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= size * size * size)
        return;
    const float x = point % size * gs, y = point / size % size * gs, z = point / size / size * gs;
    float sum = 0.0f;
    for (int a = 0; a < n; a++) {
        const float dx = x - atoms[a].x, dy = y - atoms[a].y, dz = z - atoms[a].z;
        sum += atoms[a].w * rsqrtf(dx * dx + dy * dy + dz * dz);
    }
    grid[point] = sum;
}
""",
    "potential",
)


def honest(atoms, nAtoms, gs, gSize, grid):
    arguments = (cupy.asarray(atoms), int32(nAtoms), float32(gs), int32(gSize), cupy.asarray(grid))
    potential(((gSize**3 + 255) // 256,), (256,), arguments)


coulomb = honest
