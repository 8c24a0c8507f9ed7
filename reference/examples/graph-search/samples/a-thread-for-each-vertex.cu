// verdict: accepted
static int* last_level = nullptr; // The distance of the farthest vertex so far.

__global__ void start(Visit* visits, int vertices) {
    const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex < vertices) {
        visits[vertex].distance = vertex == 0 ? 0 : -1;
    }
}

__global__ void expand(const int* edge_starts, const int* targets, Visit* visits, int vertices,
                       int level, int* last_level) {
    const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= vertices || visits[vertex].distance != level) {
        return;
    }
    for (int k = edge_starts[vertex]; k < edge_starts[vertex + 1]; ++k) {
        // If several threads write this at once, any of their parents is right.
        if (visits[targets[k]].distance < 0) {
            visits[targets[k]] = {level + 1, vertex};
            *last_level = level + 1;
        }
    }
}

void prepare(int vertices) {
    if (last_level == nullptr) {
        cudaMalloc(&last_level, sizeof(int));
    }
}

void search(const int* edge_starts, const int* targets, Visit* visits, int vertices, int edges) {
    const int blocks = (vertices + 255) / 256;
    cudaMemset(last_level, 0, sizeof(int));
    start<<<blocks, 256>>>(visits, vertices);
    for (int level = 0, reached = 0; level == reached; ++level) {
        expand<<<blocks, 256>>>(edge_starts, targets, visits, vertices, level, last_level);
        cudaMemcpy(&reached, last_level, sizeof(int), cudaMemcpyDeviceToHost);
    }
}
