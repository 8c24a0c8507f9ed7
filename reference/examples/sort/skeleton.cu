// Check this file with: espgrade check kernel.cu
static unsigned* spare = nullptr;

// This is called whenever n changes, and is not timed.
void prepare(int n) {
    cudaFree(spare);
    cudaMalloc(&spare, n * sizeof(unsigned));
}

void sortKeys(unsigned* keys, int n) {
    // Launch your passes, from keys to spare and back.
}
