// Gives each thread a stretch of 32 neighbouring elements.
// cause: uncoalesced
__global__ void add(const float* a, const float* b, float* c, int n) {
    for (int k = 0; k < 32; ++k) {
#ifdef MENDED
        const int i = (blockIdx.x * 32 + k) * 256 + threadIdx.x;
#else
        const int i = (blockIdx.x * 256 + threadIdx.x) * 32 + k;
#endif
        if (i < n) {
            c[i] = a[i] + b[i]; // here
        }
    }
}

void vectorSum(const float* a, const float* b, float* c, int n) {
    add<<<(n + 16383) / 16384 * 2, 256>>>(a, b, c, n);
}
