// verdict: accepted
__global__ void copy_backwards(const short* from, short* to, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        to[i] = from[n - 1 - i];
    }
}

void reverse(short** values, int n) {
    short* other = nullptr;
    cudaMalloc(&other, n * sizeof(short));
    copy_backwards<<<n / 256 + 1, 256>>>(*values, other, n);
    cudaFree(*values);
    *values = other;
}
