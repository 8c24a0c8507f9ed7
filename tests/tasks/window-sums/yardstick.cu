__global__ void add(int64_t* sums, const int* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + WINDOW <= n) {
        int64_t sum = 0;
        for (int k = 0; k < WINDOW; ++k) {
            sum += values[i + k];
        }
        sums[i] = sum;
    }
}

unsigned windowSums(int64_t* sums, const int* values, int n) {
    add<<<n / 256 + 1, 256>>>(sums, values, n);
    int64_t first = 0;
    cudaMemcpy(&first, sums, sizeof first, cudaMemcpyDeviceToHost);
    return first;
}
