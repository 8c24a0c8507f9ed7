// Check this file with: espgrade check kernel.cu
__global__ void add(const float* a, const float* b, float* c, int n) {
    // Find this thread's index from blockIdx, blockDim and threadIdx, and add one element.
}

// a, b and c are in the host's memory.
void addVectors(const float* a, const float* b, float* c, int n) {
    // 1. Allocate three vectors on the GPU.
    // 2. Copy a and b there.
    // 3. Launch add.
    // 4. Copy the result into c.
    // 5. Free the three vectors.
}
