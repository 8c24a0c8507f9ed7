#include "harness/emulator/threads.hpp"

#include "harness/emulator/access.hpp"

#include <boost/context/fiber.hpp>
#include <fmt/core.h>
#include <sys/mman.h>

extern "C" {
[[gnu::visibility("default")]] uint3 espgrade_thread_index;
[[gnu::visibility("default")]] uint3 espgrade_block_index;
[[gnu::visibility("default")]] uint3 espgrade_block_extent;
[[gnu::visibility("default")]] uint3 espgrade_grid_extent;
}

namespace espgrade::emulator {
namespace {

using boost::context::fiber;

/// A GPU allows a thread half of this.
constexpr std::size_t stack_bytes = std::size_t{1} << 20;
constexpr std::size_t page_bytes = 4096;

std::byte* const stacks =
    static_cast<std::byte*>(mmap(nullptr, most_block_threads* stack_bytes, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

/// One slot of `stacks`, with a guard page below.
struct StackSlot {
    unsigned index;

    [[nodiscard]] boost::context::stack_context allocate() const {
        std::byte* const bottom = stacks + index * stack_bytes + page_bytes;
        if (mprotect(bottom, stack_bytes - page_bytes, PROT_READ | PROT_WRITE) != 0) {
            fail_unsupported("this many threads on this machine", nullptr);
        }
        // Staggered, or the tops of all stacks would share a few cache sets.
        const std::size_t size = stack_bytes - page_bytes - std::size_t{index} % 256 * 256;
        boost::context::stack_context stack;
        stack.size = size;
        stack.sp = bottom + size;
        return stack;
    }
    void deallocate(boost::context::stack_context& /*stack*/) const {}
};

const __espgrade::Kernel* running_kernel = nullptr;
std::array<Thread, most_block_threads> block_threads;
std::array<uint3, most_block_threads> thread_indices;
// The worker never runs destructors, so these are not unwound.
std::array<fiber, most_block_threads> fibers;
fiber scheduler;
std::size_t global_yields = 0;

void suspend() {
    settle_accesses();
    scheduler = std::move(scheduler).resume();
}

/// A fiber serves the same thread of block after block.
fiber serve_threads(fiber&& caller) {
    scheduler = std::move(caller);
    for (;;) {
        running_kernel->run_thread(running_kernel->closure);
        block_threads[ordering.thread].state = State::exited;
        suspend();
    }
}

void resume(unsigned index) {
    ordering.thread = static_cast<std::uint16_t>(index);
    espgrade_thread_index = thread_indices[index];
    if (!fibers[index]) {
        fibers[index] = fiber(std::allocator_arg, StackSlot{index}, serve_threads);
    }
    fibers[index] = std::move(fibers[index]).resume();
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
            is_meeting |=
                state != State::ready && state != State::at_barrier && state != State::exited;
        }
        if (is_meeting && release_lanes(lanes, is_ready ? Others::running : Others::stopped)) {
            ordering.last_warp_sync[first / warp_size] = ++ordering.time;
        } else if (!is_ready) {
            return false;
        }
    }
    return true;
}

void run_block(std::span<Thread> threads) {
    ordering.block_start = ++ordering.time;
    global_yields = 0;
    for (Thread& thread : threads) {
        thread.state = State::ready;
    }
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (unsigned first = 0; first < threads.size(); first += warp_size) {
            const std::size_t lanes = std::min<std::size_t>(warp_size, threads.size() - first);
            goes_on |= run_warp(threads.subspan(first, lanes), first);
        }
        if (!goes_on && release_barrier(threads)) {
            ordering.last_barrier = ++ordering.time;
            goes_on = true;
        }
    }
}

uint3 index_in(dim3 extent, unsigned rank) {
    return {rank % extent.x, rank / extent.x % extent.y, rank / extent.x / extent.y};
}

} // namespace

void run_grid(const __espgrade::Kernel& kernel, dim3 blocks, dim3 threads) {
    const unsigned count = threads.x * threads.y * threads.z;
    for (unsigned rank = 0; rank < count; ++rank) {
        thread_indices[rank] = index_in(threads, rank);
    }
    running_kernel = &kernel;
    espgrade_grid_extent = blocks;
    espgrade_block_extent = threads;
    ordering.launch_start = ++ordering.time;
    on_device = true;
    for (unsigned rank = 0; rank < blocks.x * blocks.y * blocks.z; ++rank) {
        espgrade_block_index = index_in(blocks, rank);
        run_block(std::span(block_threads).first(count));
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
        fail_unsupported("a block that waits for another, as it runs them one by one", site);
    }
    suspend();
}

bool belongs_to_threads(const void* address) {
    const auto lies_in = [&](const void* start, std::size_t bytes = sizeof(uint3)) {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <
               bytes;
    };
    return lies_in(stacks, most_block_threads * stack_bytes) || lies_in(&espgrade_block_extent) ||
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
