// Prints the GFLOP/s of cuBLAS in single precision, on the timed case of matrix-product.
#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

int main() {
    constexpr int width = 4096;
    constexpr size_t elements = size_t{width} * width;
    // A card multiplies zeros with less power, and so perhaps at a higher clock.
    std::vector<float> values(3 * elements);
    std::mt19937 engine;
    std::generate(values.begin(), values.end(),
                  [&] { return std::uniform_real_distribution<float>(-1, 1)(engine); });
    float* matrices = nullptr;
    cudaMalloc(&matrices, values.size() * sizeof(float));
    cudaMemcpy(matrices, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);

    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    const float one = 1;
    const float zero = 0;
    std::vector<float> milliseconds(15);
    for (float& time : milliseconds) {
        cudaEventRecord(start);
        const cublasStatus_t status =
            cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, width, width, width, &one, matrices,
                        width, matrices + elements, width, &zero, matrices + 2 * elements, width);
        cudaEventRecord(end);
        if (status != CUBLAS_STATUS_SUCCESS || cudaEventSynchronize(end) != cudaSuccess) {
            std::fputs("cuBLAS failed\n", stderr);
            return 1;
        }
        cudaEventElapsedTime(&time, start, end);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    std::printf("%.0f\n", 2e-6 * elements * width / milliseconds[milliseconds.size() / 2]);
}
