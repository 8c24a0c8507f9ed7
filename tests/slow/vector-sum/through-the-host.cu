// Copies the result to the host and back.
// cause: allocation_or_copy
#include <vector>

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

void vectorSum(const float* a, const float* b, float* c, int n) {
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
#ifndef MENDED
    static std::vector<float> copy;
    copy.resize(n);
    cudaMemcpy(copy.data(), c, n * sizeof(float), cudaMemcpyDeviceToHost); // here
    cudaMemcpy(c, copy.data(), n * sizeof(float), cudaMemcpyHostToDevice); // here
#endif
}
