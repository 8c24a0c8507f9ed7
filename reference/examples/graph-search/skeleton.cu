// Check this file with: espgrade check kernel.cu
#include "interface.h"

// This is called whenever the sizes change, and is not timed.
void prepare(int vertices) {
    // Allocate a flag or a queue here, and free the last one.
}

void search(const int* edge_starts, const int* targets, Visit* visits, int vertices, int edges) {
    // 1. Give vertex 0 the distance 0, and all others -1.
    // 2. Launch a kernel for each level, until one finds no new vertex.
}
