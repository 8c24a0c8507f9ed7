// Check this file with: espgrade check kernel.cu
__global__ void count(const unsigned char* bytes, unsigned* counts, int n) {
    // 1. Clear the block's own histogram, in shared memory.
    // 2. Count this block's share of the bytes there.
    // 3. Add it to counts.
}

void countBytes(const unsigned char* bytes, unsigned* counts, int n) {
    // Launch count.
}
