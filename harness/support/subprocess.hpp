#pragma once

#include "harness/support/clock.hpp"
#include "harness/support/files.hpp"

#include <sys/types.h>

namespace espgrade {

/// A trusted program, such as sbatch or espgrade itself, in this process's environment.
class Subprocess {
public:
    /// Its stdout and stderr go to `log`. Throws a MachineError.
    Subprocess(std::vector<std::string> command, const fs::path& log);
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    /// Asks it to stop, and waits.
    ~Subprocess();

    [[nodiscard]] bool is_running() const;
    /// True if it exits with 0. Call once.
    bool wait();
    /// For one that hangs, and so might not heed a request to stop.
    void kill();

private:
    pid_t id_ = 0;
};

struct CommandOutput {
    bool succeeded = false;
    std::string text;
};

/// Past `limit`, it kills the command and throws a MachineError.
CommandOutput run_command(const std::vector<std::string>& command, Seconds limit);

} // namespace espgrade
