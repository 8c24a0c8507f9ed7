// Cooperative groups: a block, a tile and its reduction.
// verdict: accepted
#include "potential.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void kernel(PARAMETERS) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<4> tile = cg::tiled_partition<4>(block);
    __shared__ float sums[32];
    const int first = block.group_index().x * tile.meta_group_size();
    const float own = potential(atoms, n, first + tile.meta_group_rank(), gs, size,
                                tile.thread_rank(), tile.size());
    const float sum = tile.shfl(cg::reduce(tile, own, cg::plus<float>()), 0);
    if (tile.thread_rank() == 3)
        sums[tile.meta_group_rank()] = sum;
    cg::sync(block);
    if (block.thread_rank() < 32 && first + block.thread_rank() < cube(size))
        grid[first + block.thread_rank()] = sums[block.thread_rank()];
}

void coulomb(PARAMETERS) { kernel<<<parts(cube(size), 32), 128>>>(ARGUMENTS); }
