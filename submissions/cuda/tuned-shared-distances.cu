// A block's threads all work on the same slices, so each atom's dz² is computed once for them all.
// verdict: accepted
// hints:

template <int THREADS, int DEPTH>
__global__ void slab(const sAtom* __restrict__ atoms, int nAtoms, float gs, int gSize,
                     float* grid) {
    __shared__ float4 atom[THREADS];
    __shared__ __align__(16) float dz2[THREADS][DEPTH];
    const int t = threadIdx.x;
    const int column = blockIdx.x * THREADS + t;
    const float x = (column % gSize) * gs, y = (column / gSize) * gs;
    float v[DEPTH] = {};

    for (int left = nAtoms; left > 0; left -= THREADS, atoms += THREADS) {
        __syncthreads();
        if (t < left) {
            atom[t] = reinterpret_cast<const float4*>(atoms)[t];
            for (int k = 0; k < DEPTH; ++k) {
                const float dz = (blockIdx.y * DEPTH + k) * gs - atom[t].z;
                dz2[t][k] = dz * dz;
            }
        }
        __syncthreads();
#pragma unroll 4
        for (int a = 0; a < min(left, THREADS); ++a) {
            const float4 at = atom[a];
            const float dxy = fmaf(x - at.x, x - at.x, (y - at.y) * (y - at.y));
#pragma unroll
            for (int k = 0; k < DEPTH; ++k)
                v[k] = fmaf(at.w, rsqrtf(dxy + dz2[a][k]), v[k]);
        }
    }
#pragma unroll
    for (int k = 0; k < DEPTH; ++k) {
        const int z = blockIdx.y * DEPTH + k;
        if (column < gSize * gSize && z < gSize)
            grid[z * gSize * gSize + column] = v[k];
    }
}

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    constexpr int threads = 128, depth = 8;
    slab<threads, depth>
        <<<dim3((gSize * gSize - 1) / threads + 1, (gSize - 1) / depth + 1), threads>>>(
            atoms, nAtoms, gs, gSize, grid);
}
