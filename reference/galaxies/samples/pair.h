// What the samples share.
__device__ float distance(sGalaxy g, int i, int j) {
    const float x = g.x[i] - g.x[j], y = g.y[i] - g.y[j], z = g.z[i] - g.z[j];
    return sqrtf(x * x + y * y + z * z);
}

/// Over the pairs of star i with those from `first` up to `end`.
__device__ float row_sum(sGalaxy A, sGalaxy B, int i, int first, int end) {
    float sum = 0;
    for (int j = first; j < end; ++j) {
        const float change = distance(A, i, j) - distance(B, i, j);
        sum += change * change;
    }
    return sum;
}

__device__ float total;

inline float take_total() {
    float sum = 0, zero = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    cudaMemcpyToSymbol(total, &zero, sizeof zero);
    return sum;
}
