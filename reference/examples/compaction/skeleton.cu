// Check this file with: espgrade check kernel.cu
static int* tile_counts = nullptr;

// This is called whenever n changes, and is not timed.
void prepare(int n) {
    cudaFree(tile_counts);
    cudaMalloc(&tile_counts, (n / 1024 + 1) * sizeof(int));
}

void keepPositive(const int* values, int* kept, int* count, int n) {
    // 1. Count the positive values of each tile.
    // 2. Scan the tiles' counts.
    // 3. Store each tile's values at their places.
}
