#include "harness/sandbox/process.hpp"
#include "harness/support/subprocess.hpp"
#include "harness/support/text.hpp"
#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace espgrade {
namespace {

using namespace std::chrono_literals;

constexpr auto watch_interval = 20ms;
/// A process in the GPU driver can outlast SIGKILL.
constexpr auto time_to_die = 20s;

bool is_readable(int descriptor, std::chrono::milliseconds patience) {
    pollfd watched{descriptor, POLLIN, 0};
    return poll(&watched, 1, static_cast<int>(patience.count())) > 0;
}

} // namespace

std::pair<Descriptor, Descriptor> socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw_system_failure("make a socket");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool await_readable(const Descriptor& file, Clock::time_point deadline) {
    for (auto patience = 0ms; !is_readable(file.get(), patience); patience = watch_interval) {
        if (Clock::now() >= deadline) {
            return false;
        }
        throw_if_interrupted();
    }
    return true;
}

Process::Process(std::vector<std::string> launch, SandboxJob job) : job_(std::move(job)) {
    std::array<int, 2> pipe_ends{};
    if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
        throw_system_failure("make a pipe");
    }
    output_pipe_ = Descriptor(pipe_ends[0]);
    const Descriptor output(pipe_ends[1]);
    auto [ours, theirs] = socket_pair();
    control_socket_ = std::move(ours);

    std::vector<int> descriptors{output.get(), output.get(), theirs.get()};
    descriptors.insert(descriptors.end(), job_.descriptors.begin(), job_.descriptors.end());
    launcher_ = spawn(std::move(launch), {descriptors, job_.scratch, job_.environment});
    watchdog_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Process::~Process() { reap(); }

void Process::kill_job() const { shutdown(control_socket_.get(), SHUT_WR); }

/// False once every writer is gone.
bool Process::collect_output() {
    constexpr std::size_t kept_bytes = std::size_t{256} * 1024;
    std::array<char, 65536> buffer; // NOLINT(*-member-init): read() fills it.
    const auto count = static_cast<std::size_t>(
        std::max<ssize_t>(read(output_pipe_.get(), buffer.data(), buffer.size()), 0));
    output_.append(buffer.data(), std::min(count, kept_bytes - output_.size()));
    output_bytes_ += count;
    return count > 0;
}

void Process::watch(const std::stop_token& stop) {
    auto next_look = Clock::now() + watch_interval;
    // The launcher holds the pipe open, so it closes only when everything has ended.
    while (!stop.stop_requested() &&
           (!is_readable(output_pipe_.get(), watch_interval) || collect_output())) {
        if (!exceeded_ && output_bytes_ > job_.limits.output_bytes) {
            exceeded_ = Limit::output;
        }
        if (!exceeded_ && Clock::now() >= next_look) {
            exceeded_ = exceeded_limit(launcher_, job_);
            next_look = Clock::now() + watch_interval;
        }
        if (exceeded_) {
            kill_job();
        }
    }
}

void Process::reap() {
    if (!watchdog_.joinable()) {
        return;
    }
    kill_job();
    const auto give_up = Clock::now() + time_to_die;
    while (waitpid(launcher_, nullptr, WNOHANG) == 0 && Clock::now() < give_up) {
        std::this_thread::sleep_for(500us);
    }
    watchdog_.request_stop();
    watchdog_.join();
    while (is_readable(output_pipe_.get(), 0ms) && collect_output() && Clock::now() < give_up) {
    }
}

ExitStatus Process::finish(Clock::time_point deadline) {
    const bool ended = await_readable(control_socket_, deadline);
    reap();

    LaunchStatus status;
    if (recv(control_socket_.get(), &status, sizeof status, MSG_DONTWAIT) != sizeof status) {
        throw MachineError(output_.empty() || !ended
                               ? "a sandboxed process was lost, or did not end when killed"
                               : "the sandbox failed: " + std::string(trimmed(output_)));
    }
    if (status.sandbox_failure[0] != '\0') {
        throw MachineError(std::string("the sandbox failed: ") + status.sandbox_failure.data());
    }
    ExitStatus exit_status{
        exceeded_, WIFSIGNALED(status.wait_status) ? WTERMSIG(status.wait_status) : 0,
        WIFEXITED(status.wait_status) ? WEXITSTATUS(status.wait_status) : 0, std::move(output_)};
    if (!exit_status.limit && exit_status.signal == SIGXFSZ) {
        exit_status.limit = Limit::files;
    } else if (!exit_status.limit && !ended) {
        exit_status.limit = Limit::time;
    }
    return exit_status;
}

} // namespace espgrade
