// verdict: accepted
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

void addVectors(const float* a, const float* b, float* c, int n) {
    const size_t bytes = n * sizeof(float);
    float *gpu_a, *gpu_b, *gpu_c;
    cudaMalloc(&gpu_a, bytes);
    cudaMalloc(&gpu_b, bytes);
    cudaMalloc(&gpu_c, bytes);
    cudaMemcpy(gpu_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(gpu_b, b, bytes, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(gpu_a, gpu_b, gpu_c, n);
    cudaMemcpy(c, gpu_c, bytes, cudaMemcpyDeviceToHost);
    cudaFree(gpu_a);
    cudaFree(gpu_b);
    cudaFree(gpu_c);
}
