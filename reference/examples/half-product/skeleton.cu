// Check this file with: espgrade check kernel.cu
#include "interface.h"

__global__ void multiply(const half* queries, const half* keys, half* scores, int length,
                         int depth) {
    // blockIdx.z picks one of the batches * heads products. Compute this thread's part of it.
}

void attentionScores(const half* queries, const half* keys, half* scores, int batches, int heads,
                     int length, int depth) {
    // Launch multiply.
}
