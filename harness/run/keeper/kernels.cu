// The keeper's kernels. A card runs one context at a time, so the worker's kernels can run only
// between the keeper's, or by interrupting one. Both are measured here, by the card's own timer.
#include "harness/run/keeper/kernel_arguments.hpp"

using namespace espgrade;

namespace {

constexpr unsigned lanes = 32;
constexpr unsigned working_warps = keeper_block_threads / lanes - 1;
/// A longer jump of the timer means that another context has run. The timer's step is at most a
/// microsecond, and any switch of contexts and back takes longer than this.
constexpr unsigned long long shortest_interruption = 20'000;

__device__ unsigned long long card_time() {
    unsigned long long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

/// A thread's place among all threads that share the work.
struct ThreadPlace {
    std::uint64_t warp;
    std::uint64_t warps;
    unsigned lane;

    __device__ std::uint64_t thread() const { return warp * lanes + lane; }
};

/// Watches the timer for jumps, until `finished_warps` says that the work is done. Returns their
/// sum.
__device__ unsigned long long watch_timer(KernelTimes& times, unsigned long long start,
                                          const volatile unsigned& finished_warps) {
    unsigned long long last = start;
    unsigned long long interrupted = 0;
    for (bool is_over = false; !is_over;) {
        is_over = finished_warps == working_warps;
        const unsigned long long now = card_time();
        interrupted += now > last + shortest_interruption ? now - last : 0;
        last = now;
    }
    atomicMin(&times.start, start);
    atomicMax(&times.end, last);
    return interrupted;
}

/// All warps of a block but the last do `work`. The last warp watches the timer.
///
/// Accesses to the host's memory queue for so long that they stall the watching warp too, which
/// would look like an interruption. With such memory, the last block therefore does no work, and
/// only its watch counts.
template <class Work>
__device__ void run_watched(const Arena& arena, KernelTimes& times, Work work) {
    __shared__ unsigned finished_warps;
    const unsigned warp = threadIdx.x / lanes;
    const unsigned lane = threadIdx.x % lanes;
    const bool has_idle_block = arena.on_host != nullptr && gridDim.x > 1;
    const unsigned blocks = gridDim.x - (has_idle_block ? 1 : 0);
    finished_warps = 0;
    const unsigned long long start = card_time();
    __syncthreads();
    if (warp == working_warps) {
        if (lane == 0) {
            const unsigned long long interrupted = watch_timer(times, start, finished_warps);
            if (has_idle_block && blockIdx.x < blocks) {
                atomicAdd(&times.finished_blocks, 1);
            } else {
                atomicMax(&times.interrupted, interrupted);
            }
        }
    } else if (blockIdx.x < blocks) {
        // Neighbouring chunks go to different blocks, which spreads a small input over the card.
        work(ThreadPlace{warp * blocks + blockIdx.x, working_warps * blocks, lane});
        __threadfence();
        __syncwarp();
        if (lane == 0) {
            atomicAdd(&finished_warps, 1);
        }
    } else if (threadIdx.x == 0) {
        while (*static_cast<volatile unsigned*>(&times.finished_blocks) < blocks) {
        }
        atomicAdd(&finished_warps, working_warps);
    }
}

template <class Visit>
__device__ void for_each_chunk(const RangeList& list, ThreadPlace place, Visit visit) {
    for (std::uint64_t chunk = place.warp; chunk < list.chunks; chunk += place.warps) {
        const MemoryRange range = list.range_with_chunk(chunk);
        visit(range, share_of_chunk(range, chunk, place.lane, lanes));
    }
}

__device__ void fill_all(const Arena& arena, const RangeList& list, ThreadPlace place) {
    for_each_chunk(list, place, [&](const MemoryRange& range, ElementShare share) {
        fill(arena, range, share);
    });
}

/// Stores the first wrong element. Only one thread of a warp tries: if all queued for the atomic,
/// they would delay the warp that watches the timer, which would look like an interruption.
__device__ void keep_first(WrongElement& kept, const WrongElement& found) {
    if (found.bytes != 0 && threadIdx.x % lanes == __ffs(__activemask()) - 1 &&
        __ldcg(&kept.bytes) == 0 && atomicCAS(&kept.bytes, 0, found.bytes) == 0) {
        kept = found;
    }
}

__device__ void check_all(const Arena& arena, const RangeList& list, ThreadPlace place,
                          WrongElement& wrong) {
    for_each_chunk(list, place, [&](const MemoryRange& range, ElementShare share) {
        keep_first(wrong, find_wrong(arena, range, share));
    });
}

/// Evicts the inputs by reading, not writing, so that the worker does not pay for write-backs.
__device__ void empty_the_cache(const KernelArguments& arguments, ThreadPlace place) {
    const auto* filler = static_cast<const uint4*>(arguments.cache_filler);
    unsigned bits = 0;
    for (std::uint64_t i = place.thread(); i < arguments.cache_filler_bytes / sizeof(uint4);
         i += place.warps * lanes) {
        const uint4 words = __ldcg(&filler[i]);
        bits |= words.x | words.y | words.z | words.w;
    }
    // The filler is all zeros, so this never happens. But the compiler cannot know that, and has to
    // keep the loads.
    if (bits != 0) {
        __trap();
    }
}

/// Raises "go", and then holds the card for as long as a launch takes to arrive. Honest work thus
/// starts as soon as this kernel ends, and a cheat gains nothing by queueing work beforehand.
__device__ void start_the_worker(const KernelArguments& arguments) {
    constexpr unsigned long long time_for_a_launch = 60'000;
    __threadfence_system();
    *arguments.go = 1;
    __threadfence_system();
    for (const unsigned long long end = card_time() + time_for_a_launch; card_time() < end;) {
    }
}

} // namespace

extern "C" __global__ void __launch_bounds__(keeper_block_threads)
    blank_arena(KernelArguments arguments) {
    constexpr unsigned warps = keeper_block_threads / lanes;
    fill_all(
        arguments.arena, arguments.lists.blanks,
        {threadIdx.x / lanes * gridDim.x + blockIdx.x, warps * gridDim.x, threadIdx.x % lanes});
}

extern "C" __global__ void __launch_bounds__(keeper_block_threads)
    open_burst(KernelArguments arguments) {
    run_watched(arguments.arena, arguments.readings->opening, [&](ThreadPlace place) {
        fill_all(arguments.arena, arguments.lists.inputs, place);
        __threadfence();
        // Only the working warps meet at this barrier. It makes the block write its inputs before
        // it empties the cache.
        asm volatile("bar.sync 1, %0;" ::"n"(working_warps * lanes) : "memory");
        empty_the_cache(arguments, place);
        if (threadIdx.x == 0 &&
            atomicAdd(&arguments.readings->opened_blocks, 1) == place.warps / working_warps - 1) {
            start_the_worker(arguments);
        }
    });
}

/// A worker launches this kernel to make the card switch to the worker's context.
extern "C" __global__ void do_nothing() {}

extern "C" __global__ void __launch_bounds__(keeper_block_threads)
    close_burst(KernelArguments arguments) {
    const BurstLists& lists = arguments.lists;
    WrongElements& wrong = arguments.readings->wrong;
    run_watched(arguments.arena, arguments.readings->closing, [&](ThreadPlace place) {
        if (place.thread() < arguments.returned_count) {
            arguments.kept_returned[place.thread()] = arguments.returned[place.thread()];
        }
        if (lists.outputs.chunks > 0) {
            keep_first(wrong.in_output,
                       spot_check(arguments.arena,
                                  pick_spot(lists.outputs, arguments.seed, place.thread())));
        }
        if (lists.mirrored.chunks > 0 && place.thread() < spot_count) {
            arguments.spot_words[place.thread()] = read_spot(
                arguments.arena, pick_spot(lists.mirrored, arguments.seed, place.thread()));
        }
        for_each_chunk(lists.mirrored, place, [&](const MemoryRange& range, ElementShare share) {
            copy_to_mirror(arguments.arena, range, share);
        });
        check_all(arguments.arena, lists.outputs, place, wrong.in_output);
        check_all(arguments.arena, lists.surroundings, place, wrong.elsewhere);
    });
}

extern "C" __global__ void __launch_bounds__(keeper_block_threads)
    restore_spots(KernelArguments arguments) {
    if (const unsigned number = blockIdx.x * blockDim.x + threadIdx.x; number < spot_count) {
        restore_spot(arguments.arena, pick_spot(arguments.lists.mirrored, arguments.seed, number),
                     arguments.spot_words[number]);
    }
}
