#pragma once

#include "harness/support/clock.hpp"
#include "harness/support/files.hpp"

#include <sys/types.h>

namespace espgrade {

struct SpawnOptions {
    std::vector<int> descriptors; ///< They become the child's 1, 2, 3 and so on; it gets no others.
    fs::path folder = ".";
    /// With one, the child gets no other variables, and is cut off from the terminal and its
    /// Ctrl-C.
    std::optional<std::vector<std::string>> own_environment{};
};

/// Starts a program, found on PATH, with no input. Throws a MachineError.
pid_t spawn(std::vector<std::string> command, SpawnOptions options);

/// A trusted program, such as sbatch or espgrade itself, in this process's environment.
class Subprocess {
public:
    /// Its stdout goes to `log`, as does its stderr unless that has its own. Throws a MachineError.
    Subprocess(std::vector<std::string> command, const fs::path& log,
               const fs::path& error_log = {});
    /// It shares this process's stdout and stderr.
    explicit Subprocess(std::vector<std::string> command)
        : id_(spawn(std::move(command), {{1, 2}})) {}
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    /// Asks it to stop, and waits.
    ~Subprocess();

    [[nodiscard]] bool is_running() const;
    /// True if it exits with 0. Call once.
    bool wait();
    /// Sends SIGKILL, for a program that hangs and might ignore a request to stop.
    void kill();

private:
    pid_t id_ = 0;
};

struct CommandOutput {
    bool succeeded = false;
    std::string out;
    std::string errors;

    [[nodiscard]] std::string text() const { return out + errors; }
};

/// Past `limit`, it kills the command and throws a MachineError.
CommandOutput run_command(const std::vector<std::string>& command, Seconds limit);

} // namespace espgrade
