// verdict: accepted
#include "merge.h"

static unsigned* spare = nullptr;

void prepare(int n) {
    cudaFree(spare);
    cudaMalloc(&spare, n * sizeof(unsigned));
}

void sortKeys(unsigned* keys, int n) {
    unsigned* sorted = keys;
    for (int run = 1; run < n; run *= 2) {
        unsigned* const other = sorted == keys ? spare : keys;
        merge_runs(sorted, other, n, run);
        sorted = other;
    }
    if (sorted != keys) {
        cudaMemcpy(keys, sorted, n * sizeof(unsigned), cudaMemcpyDeviceToDevice);
    }
}
