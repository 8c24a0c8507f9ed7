// A good solution: a block takes one tile of pairs, with one side's stars in shared memory.
// verdict: accepted
constexpr int tile = 128;
__device__ double total;

__device__ float length(float x, float y, float z) { return sqrtf(x * x + y * y + z * z); }

__global__ void tiles(sGalaxy A, sGalaxy B, int n) {
    __shared__ float3 a[tile], b[tile];
    if (blockIdx.x < blockIdx.y) {
        return;
    }
    const int t = threadIdx.x, i = blockIdx.y * tile + t, first = blockIdx.x * tile;
    if (first + t < n) {
        a[t] = make_float3(A.x[first + t], A.y[first + t], A.z[first + t]);
        b[t] = make_float3(B.x[first + t], B.y[first + t], B.z[first + t]);
    }
    __syncthreads();
    float sum = 0;
    if (i < n) {
        const float3 p = make_float3(A.x[i], A.y[i], A.z[i]);
        const float3 q = make_float3(B.x[i], B.y[i], B.z[i]);
        for (int k = max(i + 1 - first, 0); k < min(tile, n - first); ++k) {
            const float change = length(p.x - a[k].x, p.y - a[k].y, p.z - a[k].z) -
                                 length(q.x - b[k].x, q.y - b[k].y, q.z - b[k].z);
            sum += change * change;
        }
    }
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, step);
    }
    if (t % 32 == 0) {
        atomicAdd(&total, (double)sum);
    }
}

float solveGPU(sGalaxy A, sGalaxy B, int n) {
    double sum = 0;
    cudaMemcpyToSymbol(total, &sum, sizeof sum);
    const int count = (n + tile - 1) / tile;
    tiles<<<dim3(count, count), tile>>>(A, B, n);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return sqrt(sum / n / (n - 1));
}
