#pragma once

#include "harness/sandbox/job.hpp"
#include "harness/sandbox/pause.hpp"
#include "harness/support/clock.hpp"
#include "harness/support/descriptor.hpp"
#include <sys/types.h>
#include <thread>

namespace espgrade {

/// Connected sockets that keep messages apart.
std::pair<Descriptor, Descriptor> socket_pair();

/// Waits until there is something to read. Returns false at the deadline, and throws Interrupted if
/// the user asks to stop.
bool await_readable(const Descriptor& file, Clock::time_point deadline);

/// A running launcher, with a watchdog that collects the job's output and enforces its limits.
class Process {
public:
    /// `launch` is the launcher's whole command line.
    Process(std::vector<std::string> launch, SandboxJob job);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Becomes readable when the job has ended.
    [[nodiscard]] int end_descriptor() const { return control_socket_.get(); }

    [[nodiscard]] Pause pause() const { return Pause(launcher_); }

    /// Stops the job at `deadline` if it has not ended by then. Call once. Throws a MachineError
    /// if it was the sandbox that failed.
    ExitStatus finish(Clock::time_point deadline);

private:
    void watch(const std::stop_token& stop);
    bool collect_output();
    void kill_job() const;
    void reap();

    SandboxJob job_;
    pid_t launcher_ = 0;
    Descriptor control_socket_;
    Descriptor output_pipe_;
    // Only the watchdog's thread may touch these until it is joined.
    std::string output_;
    std::size_t output_bytes_ = 0;
    std::optional<Limit> exceeded_;
    std::jthread watchdog_;
};

} // namespace espgrade
