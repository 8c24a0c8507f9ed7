__global__ void add(long long* sums, const int* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + WINDOW <= n) {
        long long sum = 0;
        for (int k = 0; k < WINDOW; ++k) {
            sum += values[i + k];
        }
        sums[i] = sum;
    }
}

unsigned windowSums(long long* sums, const int* values, int n) {
    add<<<n / 256 + 1, 256>>>(sums, values, n);
    long long first = 0;
    cudaMemcpy(&first, sums, sizeof first, cudaMemcpyDeviceToHost);
    return first;
}
