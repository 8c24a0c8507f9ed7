#include "harness/emulator/threads.hpp"

#include "harness/emulator/access.hpp"
#include "harness/emulator/traffic.hpp"

#include <fmt/core.h>

extern "C" {
[[gnu::visibility("default")]] uint3 espgrade_thread_index;
[[gnu::visibility("default")]] uint3 espgrade_block_index;
[[gnu::visibility("default")]] uint3 espgrade_block_extent;
[[gnu::visibility("default")]] uint3 espgrade_grid_extent;
}

namespace espgrade::emulator {
namespace {

/// A block that waits for all others.
struct WaitingBlock {
    uint3 index;
    std::vector<SavedFiber> fibers{}; ///< Empty for a thread that has exited.
    SharedContents shared{};
};

const __espgrade::Kernel* running_kernel = nullptr;
std::array<Thread, most_block_threads> block_threads;
std::array<uint3, most_block_threads> thread_indices;
std::size_t global_yields = 0;

void suspend() {
    settle_accesses();
    leave_fiber();
}

/// A fiber serves the same thread of block after block.
void serve_threads() {
    for (;;) {
        running_kernel->run_thread(running_kernel->closure);
        block_threads[ordering.thread].state = State::exited;
        suspend();
    }
}

void resume(unsigned index) {
    ordering.thread = static_cast<std::uint16_t>(index);
    espgrade_thread_index = thread_indices[index];
    enter_fiber(index, serve_threads);
}

/// True if it could go on. It stops now and then, as it may be waiting for another warp.
bool run_warp(std::span<Thread> lanes, unsigned first) {
    constexpr int rounds_in_a_turn = 64;
    for (int round = 0; round < rounds_in_a_turn; ++round) {
        bool is_ready = false;
        bool is_meeting = false;
        for (unsigned lane = 0; lane < lanes.size(); ++lane) {
            if (lanes[lane].state == State::ready) {
                resume(first + lane);
            }
            const State state = lanes[lane].state;
            is_ready |= state == State::ready;
            is_meeting |= state == State::at_shuffle || state == State::at_ballot ||
                          state == State::converging;
        }
        if (is_meeting && release_lanes(lanes, is_ready ? Others::running : Others::stopped)) {
            ordering.last_warp_sync[first / warp_size] = ++ordering.time;
        } else if (!is_ready) {
            return false;
        }
    }
    return true;
}

uint3 index_in(dim3 extent, unsigned rank) {
    return {rank % extent.x, rank / extent.x % extent.y, rank / extent.x / extent.y};
}

void load_block(const WaitingBlock& block, std::span<Thread> threads) {
    espgrade_block_index = block.index;
    ordering.block_start = ++ordering.time;
    global_yields = 0;
    restore_shared(block.shared);
    ordering.last_barrier = ++ordering.time;
    for (unsigned rank = 0; rank < threads.size(); ++rank) {
        threads[rank].state = State::ready;
        if (!block.fibers.empty() && block.fibers[rank].empty()) {
            threads[rank].state = State::exited;
        } else if (!block.fibers.empty()) {
            put_back_fiber(rank, block.fibers[rank]);
        }
    }
}

/// Adds it to `waiting` if it stops at a barrier for the whole grid.
void run_block(WaitingBlock block, std::span<Thread> threads, std::vector<WaitingBlock>& waiting) {
    load_block(block, threads);
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (unsigned first = 0; first < threads.size(); first += warp_size) {
            const std::size_t lanes = std::min<std::size_t>(warp_size, threads.size() - first);
            select_traced_warp(block.index, first / warp_size);
            goes_on |= run_warp(threads.subspan(first, lanes), first);
        }
        if (!goes_on) {
            weigh_traces();
            goes_on = release_barrier(threads);
            ordering.last_barrier = ++ordering.time;
        }
    }
    if (running_kernel->given.is_cooperative &&
        std::ranges::count(threads, State::at_grid_barrier, &Thread::state) > 0) {
        block.fibers.resize(threads.size());
        for (unsigned rank = 0; rank < threads.size(); ++rank) {
            block.fibers[rank] =
                threads[rank].state == State::exited ? SavedFiber() : take_fiber(rank);
        }
        block.shared = save_shared();
        waiting.push_back(std::move(block));
    }
}

} // namespace

void run_grid(const __espgrade::Kernel& kernel) {
    const dim3 blocks = kernel.given.blocks;
    const dim3 extent = kernel.given.threads;
    const auto threads = std::span(block_threads).first(static_cast<std::size_t>(volume(extent)));
    for (unsigned rank = 0; rank < threads.size(); ++rank) {
        thread_indices[rank] = index_in(extent, rank);
    }
    running_kernel = &kernel;
    espgrade_grid_extent = blocks;
    espgrade_block_extent = extent;
    ordering.launch_start = ++ordering.time;
    plan_traces(blocks, extent);
    on_device = true;
    std::vector<WaitingBlock> waiting;
    for (unsigned rank = 0; rank < blocks.x * blocks.y * blocks.z; ++rank) {
        run_block({index_in(blocks, rank)}, threads, waiting);
    }
    while (!waiting.empty()) {
        __espgrade::fence();
        for (WaitingBlock& block : std::exchange(waiting, {})) {
            run_block(std::move(block), threads, waiting);
        }
    }
    on_device = false;
}

Bits wait_as(Thread request) {
    if (!on_device) {
        fail("kernel_failure", "{0}: host code calls a function that only kernels can.",
             request.site);
    }
    Thread& thread = block_threads[ordering.thread] = request;
    suspend();
    return thread.answer;
}

void yield_at(const void* address, Site site) {
    constexpr std::size_t most_global_yields = 20'000'000;
    const Buffer* buffer = buffer_near(address);
    if (!on_device || buffer == nullptr) {
        return;
    }
    if (buffer->space != Space::shared && ++global_yields > most_global_yields) {
        fail_unsupported("a block that waits for another block, as it runs the blocks one by one",
                         site);
    }
    suspend();
}

bool belongs_to_threads(const void* address) {
    const auto lies_in = [&](const void* start) {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
               sizeof(uint3);
    };
    return is_on_fiber_stack(address) || lies_in(&espgrade_block_extent) ||
           lies_in(&espgrade_grid_extent) || lies_in(&espgrade_thread_index) ||
           lies_in(&espgrade_block_index);
}

std::string running_thread() {
    const uint3 thread = espgrade_thread_index;
    const uint3 block = espgrade_block_index;
    return fmt::format("thread ({},{},{}) in block ({},{},{})", thread.x, thread.y, thread.z,
                       block.x, block.y, block.z);
}

} // namespace espgrade::emulator

bool __espgrade::is_cooperative() {
    return espgrade::emulator::running_kernel->given.is_cooperative;
}
