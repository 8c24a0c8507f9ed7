#include "harness/run/worker/worker.hpp"

#include <execinfo.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstring>

namespace espgrade {
namespace {

const Buffers* watched_buffers = nullptr;
const char* watched_module = nullptr;

/// The offset of `code` in the submission's module, or zero if it lies elsewhere.
std::uint64_t offset_of_code(const void* code) {
    Dl_info place{};
    return dladdr(code, &place) != 0 && std::strcmp(place.dli_fname, watched_module) == 0
               ? static_cast<const char*>(code) - static_cast<const char*>(place.dli_fbase)
               : 0;
}

/// The two innermost frames that lie in the module. Every frame but `faulting_code` is a return
/// address, which points just past its call.
std::array<std::uint64_t, 2> offsets_in_module(const void* faulting_code) {
    std::array<void*, 64> frames{};
    std::array<std::uint64_t, 2> offsets{};
    std::size_t found = 0;
    for (const void* frame : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
        if (const std::uint64_t offset = offset_of_code(frame);
            offset != 0 && found < offsets.size()) {
            offsets[found++] = offset - (frame == faulting_code ? 0 : 1);
        }
    }
    return offsets;
}

struct Registers {
    char* stack;
    char* code;
};

Registers registers_in(const mcontext_t& machine) {
#ifdef __aarch64__
    return {std::bit_cast<char*>(machine.sp), std::bit_cast<char*>(machine.pc)};
#else
    return {std::bit_cast<char*>(machine.gregs[REG_RSP]),
            std::bit_cast<char*>(machine.gregs[REG_RIP])};
#endif
}

/// A large array can take the stack pointer far past the stack's end in one step.
bool has_left_stack(char* stack, const char* address) {
    const auto page = static_cast<std::uintptr_t>(getpagesize());
    unsigned char is_resident = 0;
    return std::abs(address - stack) < 65536 ||
           mincore(stack - reinterpret_cast<std::uintptr_t>(stack) % page, 1, &is_resident) != 0;
}

// Not all of this is safe in a signal handler. But the process is lost anyway, and the alarm ends a
// hang.
void on_crash(int signal, siginfo_t* details, void* context) {
    alarm(2);
    const auto [stack, code] = registers_in(static_cast<ucontext_t*>(context)->uc_mcontext);
    if (signal == SIGSEGV && has_left_stack(stack, static_cast<char*>(details->si_addr))) {
        // A backtrace would need the stack.
        send_finding(true, "stack_overflow", "the stack is full", {offset_of_code(code), 0});
        _exit(1);
    }
    const bool touched_device =
        (signal == SIGSEGV || signal == SIGBUS) && watched_buffers->is_on_device(details->si_addr);
    send_finding(true, touched_device ? "device_pointer_on_host" : "crash", strsignal(signal),
                 offsets_in_module(code));
    raise(signal);
}

} // namespace

std::array<std::uint64_t, 2> calling_places_in_module() { return offsets_in_module(nullptr); }

void report_crashes(const Buffers& buffers, const char* module) {
    watched_buffers = &buffers;
    watched_module = module;
    calling_places_in_module(); // Loads the unwinder now.

    // The handler needs a stack of its own, as the crash may be a stack overflow.
    static std::array<char, std::size_t{256} * 1024> handler_stack;
    const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_crash;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        // PoCL handles SIGFPE itself, so that a kernel can divide by zero as on a GPU.
        struct sigaction present{};
        sigaction(signal, nullptr, &present);
        if (signal != SIGFPE || present.sa_handler == SIG_DFL) {
            sigaction(signal, &action, nullptr);
        }
    }
}

} // namespace espgrade
