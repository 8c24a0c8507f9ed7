// verdict: wrong_answer
// says: tail_wrong
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

void vectorSum(const float* a, const float* b, float* c, int n) {
    add<<<max(n / 256, 1), 256>>>(a, b, c, n);
}
