#include "harness/emulator/fibers.hpp"

#include "harness/emulator/findings.hpp"

// Boost's fiber class hides the stack pointer, which saving a stack needs.
#include <boost/context/detail/fcontext.hpp>
#include <sys/mman.h>

#include <algorithm>

namespace espgrade::emulator {
namespace {

namespace context = boost::context::detail;

/// A GPU allows a thread half of this.
constexpr std::size_t stack_bytes = std::size_t{1} << 20;
constexpr std::size_t guard_page_bytes = 4096;

std::byte* const stacks =
    static_cast<std::byte*>(mmap(nullptr, most_block_threads* stack_bytes, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

/// Each is the stack pointer of a fiber that has left. Null for a new one.
std::array<context::fcontext_t, most_block_threads> fibers{};
std::array<bool, most_block_threads> has_stack{};
context::fcontext_t scheduler = nullptr;
void (*first_function)() = nullptr;

/// Staggered, or the tops of all stacks would share a few cache sets.
std::byte* stack_top(unsigned index) {
    return stacks + (index + 1) * stack_bytes - std::size_t{index} % 256 * 256;
}

void start_fiber(context::transfer_t from) {
    scheduler = from.fctx;
    first_function();
}

} // namespace

void enter_fiber(unsigned index, void (*serve)()) {
    if (fibers[index] == nullptr) {
        std::byte* const bottom = stacks + index * stack_bytes + guard_page_bytes;
        if (!has_stack[index] &&
            mprotect(bottom, stack_bytes - guard_page_bytes, PROT_READ | PROT_WRITE) != 0) {
            fail_unsupported("this many threads on this machine", nullptr);
        }
        has_stack[index] = true;
        first_function = serve;
        fibers[index] =
            context::make_fcontext(stack_top(index), stack_top(index) - bottom, start_fiber);
    }
    fibers[index] = context::jump_fcontext(fibers[index], nullptr).fctx;
}

void leave_fiber() { scheduler = context::jump_fcontext(scheduler, nullptr).fctx; }

SavedFiber take_fiber(unsigned index) {
    return {static_cast<std::byte*>(std::exchange(fibers[index], nullptr)), stack_top(index)};
}

void put_back_fiber(unsigned index, const SavedFiber& saved) {
    fibers[index] = std::ranges::copy_backward(saved, stack_top(index)).out;
}

bool is_on_fiber_stack(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stacks) <
           most_block_threads * stack_bytes;
}

} // namespace espgrade::emulator
