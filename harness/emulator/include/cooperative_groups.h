// The grid, blocks, and tiles of up to a warp.
#ifndef ESPGRADE_COOPERATIVE_GROUPS_H
#define ESPGRADE_COOPERATIVE_GROUPS_H
#pragma GCC system_header

#include <cuda_runtime.h>

// The real header brings these along.
#include <assert.h>
#include <float.h>
#include <stdint.h>

namespace cooperative_groups {

class thread_group {
public:
    /// 0 stands for the whole block.
    explicit thread_group(unsigned lanes = 0) : lanes_(lanes) {}

    unsigned num_threads() const {
        return lanes_ > 0 ? lanes_ : blockDim.x * blockDim.y * blockDim.z;
    }
    unsigned size() const { return num_threads(); }
    unsigned thread_rank() const { return __espgrade::rank_in_block() % num_threads(); }
    ESPGRADE_INLINE void sync(int line = __builtin_LINE()) const {
        lanes_ > 0 ? __syncwarp(lane_mask()) : __syncthreads(line);
    }

protected:
    unsigned first_lane() const { return __espgrade::lane() & -lanes_; }
    unsigned lane_mask() const { return 0xffffffffU >> (32 - lanes_) << first_lane(); }

private:
    unsigned lanes_;
};

class thread_block : public thread_group {
public:
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

template <unsigned Lanes, class Parent = void> class thread_block_tile : public thread_group {
    static_assert(Lanes <= 32, "the emulator has no tiles larger than a warp");

public:
    explicit thread_block_tile(const thread_group& parent) : thread_group(Lanes), parent_(parent) {}
    template <class Other>
    thread_block_tile(const thread_block_tile<Lanes, Other>& tile)
        : thread_block_tile(tile.parent_) {}

    static constexpr unsigned num_threads() { return Lanes; }
    static constexpr unsigned size() { return Lanes; }
    unsigned meta_group_rank() const { return parent_.thread_rank() / Lanes; }
    unsigned meta_group_size() const { return (parent_.size() + Lanes - 1) / Lanes; }

    template <class Value> Value shfl(Value value, unsigned source) const {
        unsigned words[(sizeof(Value) + 3) / 4] = {};
        __builtin_memcpy(words, &value, sizeof value);
        for (unsigned& word : words) {
            word = __shfl_sync(lane_mask(), word, source, Lanes);
        }
        __builtin_memcpy(&value, words, sizeof value);
        return value;
    }
    template <class Value> Value shfl_down(Value value, unsigned delta) const {
        return shfl(value, thread_rank() + (thread_rank() + delta < Lanes ? delta : 0));
    }
    template <class Value> Value shfl_up(Value value, unsigned delta) const {
        return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
    }
    template <class Value> Value shfl_xor(Value value, unsigned flip) const {
        return shfl(value, thread_rank() ^ flip);
    }
    int any(int vote) const { return __any_sync(lane_mask(), vote); }
    int all(int vote) const { return __all_sync(lane_mask(), vote); }
    unsigned ballot(int vote) const { return __ballot_sync(lane_mask(), vote) >> first_lane(); }

private:
    template <unsigned, class> friend class thread_block_tile;
    thread_group parent_;
};

class grid_group {
public:
    static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long num_threads() { return num_blocks() * thread_group().size(); }
    static unsigned long long size() { return num_threads(); }
    static unsigned long long thread_rank() {
        return block_rank() * thread_group().size() + __espgrade::rank_in_block();
    }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static bool is_valid() { return __espgrade::is_cooperative(); }
    static ESPGRADE_INLINE void sync(int = 0) { __espgrade::grid_barrier(); }
};

inline thread_block this_thread_block() { return thread_block(); }
inline grid_group this_grid() { return {}; }

template <unsigned Lanes, class Parent>
thread_block_tile<Lanes, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Lanes, Parent>(parent);
}
inline thread_group tiled_partition(const thread_group&, unsigned lanes) {
    return thread_group(lanes);
}
template <class Group> ESPGRADE_INLINE void sync(const Group& group, int line = __builtin_LINE()) {
    group.sync(line);
}

#define ESPGRADE_OPERATION(name, combined)                                                         \
    template <class Value> struct name {                                                           \
        Value operator()(Value first, Value second) const { return combined; }                     \
    };
ESPGRADE_OPERATION(plus, first + second)
ESPGRADE_OPERATION(less, second < first ? second : first)
ESPGRADE_OPERATION(greater, first < second ? second : first)
ESPGRADE_OPERATION(bit_and, (first & second))
ESPGRADE_OPERATION(bit_or, first | second)
ESPGRADE_OPERATION(bit_xor, first ^ second)
#undef ESPGRADE_OPERATION

template <unsigned Lanes, class Parent, class Value, class Operation>
Value reduce(const thread_block_tile<Lanes, Parent>& tile, Value value, Operation operation) {
    for (unsigned flip = Lanes / 2; flip > 0; flip /= 2) {
        value = operation(value, tile.shfl_xor(value, flip));
    }
    return value;
}

} // namespace cooperative_groups

#endif
