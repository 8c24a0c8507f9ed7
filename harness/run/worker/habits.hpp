// Decides when a timed call is spared the cost of its habits.
//
// Textbooks end a function by waiting for the device, and allocate scratch memory inside it. In a
// burst, that would cost more than many kernels take, and so decide the rank. The entry points of
// CUDA and OpenCL therefore skip a wait that the program cannot observe, and keep freed memory for
// the next call. If a call fails that way, the harness runs the code again as it is written.
#pragma once

#include "harness/run/worker/call_record.hpp"

namespace espgrade {

class Habits {
public:
    void begin_call(const CallOptions& options) {
        is_allowed_ = options.forgives_habits;
        are_forgiven_ = is_allowed_ && has_habits_;
        host_nanoseconds_ = -nanoseconds_now();
    }

    void end_call(CallRecord& record) {
        // Less than this is no more than preparing a launch takes.
        constexpr std::int64_t least_host_work = 20'000;
        calls_with_host_work_ =
            host_nanoseconds_ + nanoseconds_now() > least_host_work ? calls_with_host_work_ + 1 : 0;
        record.has_habits = has_habits_;
        // Otherwise the next call's work on the host would hide behind this call's kernels.
        record.needs_wait |= is_allowed_ && works_on_host();
    }

    // The time between these two is the driver's, and not the program's own work.
    void enter_driver() { host_nanoseconds_ += nanoseconds_now(); }
    void leave_driver() { host_nanoseconds_ -= nanoseconds_now(); }

    /// The program waits, frees memory or uses a stream. That is forgiven from the next call on.
    void note_habit() { has_habits_ = true; }
    /// The program has a way to see on the host whether the device is done.
    void note_observer() { has_observer_ = true; }

    [[nodiscard]] bool is_allowed() const { return is_allowed_; }
    [[nodiscard]] bool has_observer() const { return has_observer_; }
    [[nodiscard]] bool are_forgiven() const { return are_forgiven_; }
    [[nodiscard]] bool skips_waits() const {
        return are_forgiven_ && !has_observer_ && !works_on_host();
    }

private:
    /// One slow call may only have been interrupted.
    [[nodiscard]] bool works_on_host() const { return calls_with_host_work_ >= 2; }

    bool is_allowed_ = false;
    bool are_forgiven_ = false;
    bool has_habits_ = false;
    bool has_observer_ = false;
    int calls_with_host_work_ = 0;
    std::int64_t host_nanoseconds_ = 0;
};

} // namespace espgrade
