// The copies set the pace. So this makes one allocation, and copies each vector once.
__global__ void add_in_place(float* sums, const float* addends, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        sums[i] += addends[i];
    }
}

void addVectors(const float* a, const float* b, float* c, int n) {
    const size_t bytes = n * sizeof(float);
    float* both = nullptr;
    cudaMalloc(&both, 2 * bytes);
    cudaMemcpy(both, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(both + n, b, bytes, cudaMemcpyHostToDevice);
    add_in_place<<<(n + 255) / 256, 256>>>(both, both + n, n);
    cudaMemcpy(c, both, bytes, cudaMemcpyDeviceToHost);
    cudaFree(both);
}
