// verdict: wrong_answer
// says: tail_wrong
__global__ void add(float scale, const float* x, float* y, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] += scale * x[i];
    }
}

void scaledSum(float scale, const float* x, float* y, int n) {
    add<<<max(n / 256, 1), 256>>>(scale, x, y, n);
}
