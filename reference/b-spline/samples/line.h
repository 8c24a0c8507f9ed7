// What the samples share: one thread filters a whole line, with so many terms in its first sum.
__device__ void filter(const float* from, float* to, int n, int step, int terms, float gain = 6) {
    const float z = sqrtf(3) - 2;
    float p = 0;
    for (int j = terms - 1; j >= 0; --j) {
        p = gain * from[j * step] + z * p;
    }
    for (int j = 0; j < n; ++j) {
        to[j * step] = p = gain * from[j * step] + z * p;
    }
    float c = to[(n - 1) * step] = p * z / (z - 1);
    for (int j = n - 2; j >= 0; --j) {
        to[j * step] = c = z * (c - to[j * step]);
    }
}
