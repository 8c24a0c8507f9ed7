#include "harness/support/errors.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace espgrade {
namespace {

std::atomic<bool> interrupt_pending{false};
std::atomic<bool> work_cancelled{false};

} // namespace

void throw_system_failure(std::string_view action) {
    throw MachineError(fmt::format("cannot {}: {}", action, std::strerror(errno)));
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupt_pending = true; };
    // A second Ctrl-C ends the program at once, which the database survives too.
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A file size limit then gives an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
}

bool was_interrupted() { return interrupt_pending || work_cancelled; }

void set_work_cancelled(bool is_cancelled) { work_cancelled = is_cancelled; }

void throw_if_interrupted() {
    if (was_interrupted()) {
        throw Interrupted();
    }
}

} // namespace espgrade
