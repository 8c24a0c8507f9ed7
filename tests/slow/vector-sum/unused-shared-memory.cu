// Asks for so much shared memory that few blocks fit a multiprocessor.
// cause: low_occupancy
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

void vectorSum(const float* a, const float* b, float* c, int n) {
#ifdef MENDED
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
#else
    add<<<(n + 63) / 64, 64, 48000>>>(a, b, c, n); // here
#endif
}
