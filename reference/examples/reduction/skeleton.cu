// Check this file with: espgrade check kernel.cu
#include "interface.h"

__global__ void add_up(const bfloat16* values, float* sum, int n) {
    // 1. Add this thread's share of the values.
    // 2. Combine the sums of the block's threads.
    // 3. Let one thread add the block's sum to *sum.
}

void sumValues(const bfloat16* values, float* sum, int n) {
    // Launch add_up.
}
