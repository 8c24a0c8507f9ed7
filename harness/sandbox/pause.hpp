#pragma once

#include <sys/types.h>

namespace espgrade {

/// Keeps all threads of a job's program from running, for as long as it lives.
class Pause {
public:
    /// The program has to be the launcher's only leaf, as a submission is: it cannot fork.
    explicit Pause(pid_t launcher);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

    /// False if some thread has not stopped within a second.
    [[nodiscard]] bool is_complete() const { return is_complete_; }

private:
    pid_t program_;
    bool is_complete_ = false;
};

} // namespace espgrade
