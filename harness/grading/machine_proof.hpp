// A machine has to prove itself before it may blame a student: a small program that is known to be
// right is compiled with the course's flags, and run as a submission is.
//
// That program solves no task. A built-in task's solutions are inside espgrade only in compiled
// form, as students have espgrade too, so they could not show that this machine's compiler works.
// YardstickCheck runs those, and so covers the task's side.
#pragma once

#include "harness/compile/platform.hpp"

#include <mutex>

namespace espgrade {

class MachineProof {
public:
    MachineProof(const Platform& platform, const Assignment& assignment)
        : platform_(platform), assignment_(assignment) {}

    /// Throws a MachineError unless the program passes. A failure may be over by the next call, so
    /// that one tries again. Any thread may call, but not while it holds the device.
    void require();

    /// The same, but it is content if this user has seen the program pass with the same device,
    /// driver, compiler and settings. It is for a student's own check, which stores nothing.
    void require_now_or_earlier();

private:
    const Platform& platform_;
    const Assignment& assignment_;
    std::mutex mutex_;
    std::optional<Module> program_;
    bool has_passed_ = false;
};

} // namespace espgrade
