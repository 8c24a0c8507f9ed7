// Launches a kernel for every 65,536 elements.
// cause: many_launches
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
    for (int first = 0; first < n; first += 65536) {
        const int count = min(65536, n - first);
        add<<<256, 256>>>(a + first, b + first, c + first, count); // here
    }
#endif
}
