static int* counter = nullptr;

__global__ void keep(const int* values, int* odd, int n, int* count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] % 2 == 1) {
        odd[atomicAdd(count, 1)] = values[i];
    }
}

void prepare(int n) {
    cudaFree(counter);
    cudaMalloc(&counter, sizeof(int));
}

int keepOdd(const int* values, int* odd, int n) {
    int count = 0;
    cudaMemset(counter, 0, sizeof count);
    keep<<<(n + 255) / 256, 256>>>(values, odd, n, counter);
    cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost);
    return count;
}
