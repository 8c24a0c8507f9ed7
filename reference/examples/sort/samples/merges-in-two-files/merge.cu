#include "merge.h"

__global__ void move_to_merged_place(const unsigned* from, unsigned* to, int n, int run) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) {
        return;
    }
    const unsigned key = from[i];
    const int pair = i / (2 * run) * (2 * run);
    const bool is_left = i - pair < run;
    const int other = is_left ? min(pair + run, n) : pair;
    // Of two equal keys, the one from the left run comes first.
    int low = other;
    for (int high = min(other + run, n); low < high;) {
        const int middle = (low + high) / 2;
        if (from[middle] < key || (from[middle] == key && !is_left)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    to[pair + i % run + low - other] = key;
}

void merge_runs(const unsigned* from, unsigned* to, int n, int run) {
    move_to_merged_place<<<(n + 255) / 256, 256>>>(from, to, n, run);
}
