// Efficiency points go by the share of this solution's speed. Students never get it.
__global__ void add_fours(float scale, const float* x, float* y, int n) {
    const int first = blockIdx.x * 4 * blockDim.x + threadIdx.x;
    float sums[4] = {};
    for (int k = 0; k < 4; ++k) {
        const int i = first + k * blockDim.x;
        sums[k] = i < n ? scale * x[i] + y[i] : 0;
    }
    for (int k = 0; k < 4; ++k) {
        if (const int i = first + k * blockDim.x; i < n) {
            y[i] = sums[k];
        }
    }
}

void scaledSum(float scale, const float* x, float* y, int n) {
    add_fours<<<(n + 1023) / 1024, 256>>>(scale, x, y, n);
}
