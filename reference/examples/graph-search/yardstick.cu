// One launch does the whole search, so the host never has to ask whether it is over. The blocks
// meet at a barrier after each level. All frontiers follow each other in one queue.
#include <cooperative_groups.h>

constexpr int threads = 1024;
constexpr int lanes = 4; // So many threads share the edges of one vertex.
constexpr int block_queue_size = 8192;

// The queue, and after it a count of the new vertices for each level.
static int* workspace = nullptr;
static int blocks = 0;

__global__ void __launch_bounds__(threads)
    search_levels(const int* __restrict__ edge_starts, const int* __restrict__ targets,
                  Visit* visits, int vertices, int* queue) {
    // A block gathers its new vertices, and takes room for all of them in the queue at once.
    __shared__ int found[block_queue_size], found_count, found_start;
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int thread = blockIdx.x * threads + threadIdx.x;
    // The warps are numbered across the blocks, so that a small frontier keeps the whole card busy.
    // On a few multiprocessors, the search is slower, and its time differs between processes.
    const int warp = threadIdx.x / warpSize * gridDim.x + blockIdx.x;
    const int first_in_frontier = (warp * warpSize + threadIdx.x % warpSize) / lanes;
    int* const counts = queue + vertices;
    for (int vertex = thread; vertex < vertices; vertex += gridDim.x * threads) {
        visits[vertex] = {vertex == 0 ? 0 : -1, 0};
        counts[vertex] = 0;
    }
    if (thread == 0) {
        queue[0] = 0;
    }
    grid.sync();

    for (int level = 0, start = 0, end = 1; start < end; start = end, end += counts[level++]) {
        if (threadIdx.x == 0) {
            found_count = 0;
        }
        __syncthreads();
        for (int i = start + first_in_frontier; i < end; i += gridDim.x * threads / lanes) {
            const int vertex = queue[i];
            for (int k = edge_starts[vertex] + thread % lanes; k < edge_starts[vertex + 1];
                 k += lanes) {
                Visit& visit = visits[targets[k]];
                if (visit.distance < 0 && atomicCAS(&visit.distance, -1, level + 1) < 0) {
                    visit.parent = vertex;
                    if (const int place = atomicAdd(&found_count, 1); place < block_queue_size) {
                        found[place] = targets[k];
                    } else {
                        queue[end + atomicAdd(&counts[level], 1)] = targets[k];
                    }
                }
            }
        }
        __syncthreads();
        const int gathered = min(found_count, block_queue_size);
        if (threadIdx.x == 0) {
            found_start = end + atomicAdd(&counts[level], gathered);
        }
        __syncthreads();
        for (int i = threadIdx.x; i < gathered; i += threads) {
            queue[found_start + i] = found[i];
        }
        grid.sync();
    }
}

void prepare(int vertices) {
    cudaFree(workspace);
    cudaMalloc(&workspace, 2 * sizeof(int) * vertices);
    // All blocks have to run at once, and each multiprocessor can hold at least one.
    cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
    blocks = min(blocks, vertices / threads + 1);
}

void search(const int* edge_starts, const int* targets, Visit* visits, int vertices, int edges) {
    void* arguments[] = {&edge_starts, &targets, &visits, &vertices, &workspace};
    cudaLaunchCooperativeKernel(search_levels, blocks, threads, arguments);
}
