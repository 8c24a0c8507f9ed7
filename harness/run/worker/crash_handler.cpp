#include "harness/run/worker/worker.hpp"

#include "harness/run/worker/protocol.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace espgrade {
namespace {

const Buffers* watched_buffers = nullptr;
const char* watched_module = nullptr;

std::uint64_t offset_in_module() {
    std::array<void*, 64> frames{};
    const int count = backtrace(frames.data(), frames.size());
    // Below this function and its handler lie the signal's trampoline and then the faulting frame.
    bool is_return_address = false;
    for (int i = 0; i < count; ++i) {
        Dl_info place{};
        if (dladdr(frames[i], &place) != 0 && std::strcmp(place.dli_fname, watched_module) == 0) {
            return static_cast<char*>(frames[i]) - static_cast<char*>(place.dli_fbase) -
                   (is_return_address ? 1 : 0);
        }
        is_return_address = i >= 3;
    }
    return 0;
}

// Not all of this is safe in a handler. The process is lost anyway, and the alarm bounds a hang.
void on_crash(int signal, siginfo_t* details, void* /*context*/) {
    alarm(2);
    const std::uint64_t offset = offset_in_module();
    const bool touched_device =
        (signal == SIGSEGV || signal == SIGBUS) && watched_buffers->is_on_device(details->si_addr);
    send_finding(true, touched_device ? "device_pointer_on_host" : "crash", strsignal(signal),
                 {offset, 0});
    raise(signal);
}

} // namespace

void report_crashes(const Buffers& buffers, const char* module) {
    watched_buffers = &buffers;
    watched_module = module;
    offset_in_module(); // Loads the unwinder now.

    // Its own stack, as the crash may be that the stack is full.
    static std::array<char, std::size_t{256} * 1024> handler_stack;
    const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_crash;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        sigaction(signal, &action, nullptr);
    }
}

} // namespace espgrade
