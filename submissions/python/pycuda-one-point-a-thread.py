# A thread for each point, as PyCUDA's tutorial would have it.
# verdict: accepted
# emulated: needs_gpu
import numpy
import pycuda.autoinit  # noqa: F401
from pycuda.compiler import SourceModule

module = SourceModule("""
__global__ void potential(const float4* atoms, int nAtoms, float gs, int gSize, float* grid) {
    const int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= gSize * gSize * gSize)
        return;
    const float x = point % gSize * gs;
    const float y = point / gSize % gSize * gs;
    const float z = point / (gSize * gSize) * gs;
    float sum = 0.0f;
    for (int a = 0; a < nAtoms; a++) {
        const float dx = x - atoms[a].x, dy = y - atoms[a].y, dz = z - atoms[a].z;
        sum += atoms[a].w * rsqrtf(dx * dx + dy * dy + dz * dz);
    }
    grid[point] = sum;
}
""")
potential = module.get_function("potential")


def coulomb(atoms, nAtoms, gs, gSize, grid):
    numbers = (numpy.int32(nAtoms), numpy.float32(gs), numpy.int32(gSize))
    potential(atoms, *numbers, grid, block=(256, 1, 1), grid=((gSize**3 + 255) // 256, 1))
