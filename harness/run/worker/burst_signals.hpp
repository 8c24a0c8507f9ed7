// The shared page through which the keeper starts a worker's burst, and the worker ends it.
// Messages through the harness would take tens of microseconds, and a cheat could skip that delay.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <ctime>

namespace espgrade {

constexpr int most_burst_calls = 256;

/// Spinning reacts sooner, but on the CPU track it would take a core from the submission.
enum class Wait : std::uint8_t { sleeping, spinning };

/// A flag in memory that several processes share.
class SharedFlag {
public:
    void lower() { word_ = 0; }

    void raise() {
        word_ = 1;
        syscall(SYS_futex, &word_, FUTEX_WAKE, 1, nullptr, nullptr, 0);
    }

    /// Returns false if the flag is still down after a short wait.
    bool await_briefly(Wait wait) {
        const timespec nap{0, 50'000'000};
        if (wait == Wait::sleeping && word_ == 0) {
            syscall(SYS_futex, &word_, FUTEX_WAIT, 0, &nap, nullptr, 0);
        }
        return word_ != 0;
    }

    void await(Wait wait) {
        // A submission can divert the wake-up, so a sleeping process also checks the flag now and
        // then.
        while (!await_briefly(wait)) {
        }
    }

private:
    std::atomic<std::uint32_t> word_ = 0;
};

/// For each call of a burst, the slot of the arena that holds its buffers.
using SlotOrder = std::array<std::uint16_t, most_burst_calls>;
/// For each call, the bytes of the value that it returned, if the task's function returns one.
using ReturnedValues = std::array<std::uint64_t, most_burst_calls>;

struct BurstSignals {
    SharedFlag go; ///< The inputs and `slots` are there, and the clock runs.
    SlotOrder slots{};
    SharedFlag done; ///< The outputs and `returned` are there.
    ReturnedValues returned{};
};

} // namespace espgrade
