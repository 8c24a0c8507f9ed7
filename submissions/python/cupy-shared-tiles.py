# The kernel of ../cuda/tuned-shared-tiles.cu, which therefore has to get the same speed.
# verdict: accepted
# emulated: needs_gpu
import cupy

CODE = """
#define TILE 128
#define POINTS 8

struct alignas(16) sAtom {
    float x, y, z, w;
};

extern "C" __global__ void __launch_bounds__(TILE)
    tiles(const sAtom* __restrict__ atoms, int nAtoms, float gs, int gSize, float* grid) {
    __shared__ sAtom tile[TILE];
    const int column = blockIdx.x * TILE + threadIdx.x;
    const float x = (column % gSize) * gs;
    const float y = (column / gSize) * gs;

    float z[POINTS], sum[POINTS];
    for (int k = 0; k < POINTS; k++) {
        z[k] = (blockIdx.y * POINTS + k) * gs;
        sum[k] = 0.0f;
    }
    for (int base = 0; base < nAtoms; base += TILE) {
        if (base + threadIdx.x < nAtoms)
            tile[threadIdx.x] = atoms[base + threadIdx.x];
        __syncthreads();
        const int count = min(TILE, nAtoms - base);
#pragma unroll 4
        for (int a = 0; a < count; a++) {
            const sAtom atom = tile[a];
            const float dxy = (x - atom.x) * (x - atom.x) + (y - atom.y) * (y - atom.y);
            for (int k = 0; k < POINTS; k++)
                sum[k] += atom.w * rsqrtf(dxy + (z[k] - atom.z) * (z[k] - atom.z));
        }
        __syncthreads();
    }
    for (int k = 0; k < POINTS; k++)
        if (column < gSize * gSize && blockIdx.y * POINTS + k < gSize)
            grid[(blockIdx.y * POINTS + k) * gSize * gSize + column] = sum[k];
}
"""
tiles = cupy.RawKernel(CODE, "tiles")


def coulomb(atoms, nAtoms, gs, gSize, grid):
    blocks = ((gSize * gSize + 127) // 128, (gSize + 7) // 8)
    numbers = (cupy.int32(nAtoms), cupy.float32(gs), cupy.int32(gSize))
    tiles(blocks, (128,), (cupy.asarray(atoms), *numbers, cupy.asarray(grid)))
