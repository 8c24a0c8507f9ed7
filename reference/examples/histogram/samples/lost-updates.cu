// verdict: wrong_answer
__global__ void count(const unsigned char* bytes, unsigned* counts, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        ++counts[bytes[i]];
    }
}

void countBytes(const unsigned char* bytes, unsigned* counts, int n) {
    count<<<(n + 255) / 256, 256>>>(bytes, counts, n);
}
