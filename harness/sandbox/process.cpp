#include "harness/sandbox/process.hpp"

#include "harness/launcher/launch_status.hpp"
#include "harness/sandbox/usage.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

namespace espgrade {
namespace {

using namespace std::chrono_literals;

constexpr auto watch_interval = 20ms;
/// A process in the GPU driver can outlast SIGKILL.
constexpr auto time_to_die = 20s;

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& s) { return s.data(); });
    return pointers;
}

/// `descriptors` become the child's 1, 2, 3 and so on.
pid_t spawn(std::vector<std::string>& command, Job& job, const std::vector<int>& descriptors) {
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    // By way of higher numbers, so that none is overwritten before it is copied.
    const int count = static_cast<int>(descriptors.size());
    std::vector<Descriptor> copies;
    for (const int descriptor : descriptors) {
        copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, count + 1));
        posix_spawn_file_actions_adddup2(&actions, copies.back().get(),
                                         static_cast<int>(copies.size()));
    }
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, count + 1);
    posix_spawn_file_actions_addchdir_np(&actions, job.scratch.c_str());

    // A session of its own keeps it from the terminal, and the terminal's Ctrl-C from it.
    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    sigset_t all{};
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const int error = posix_spawn(&child, command[0].c_str(), &actions, &attributes,
                                  c_strings(command).data(), c_strings(job.environment).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        errno = error;
        throw_system_failure("start " + command[0] +
                             (error == EACCES ? " (TMPDIR has to allow programs)" : ""));
    }
    return child;
}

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

Process::Process(std::vector<std::string> launch, Job job) : job_(std::move(job)) {
    std::array<int, 2> pipe_ends{};
    if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
        throw_system_failure("make a pipe");
    }
    output_pipe_ = Descriptor(pipe_ends[0]);
    const Descriptor output(pipe_ends[1]);
    auto [ours, theirs] = socket_pair();
    lifeline_ = std::move(ours);

    std::vector<int> descriptors{output.get(), output.get(), theirs.get()};
    descriptors.insert(descriptors.end(), job_.descriptors.begin(), job_.descriptors.end());
    launcher_ = spawn(launch, job_, descriptors);
    watchdog_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Process::~Process() { reap(); }

void Process::kill_job() const { shutdown(lifeline_.get(), SHUT_WR); }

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

Ending Process::finish(Clock::time_point deadline) {
    bool ended = is_readable(lifeline_.get(), 0ms);
    while (!ended && Clock::now() < deadline) {
        throw_if_interrupted();
        ended = is_readable(lifeline_.get(), watch_interval);
    }
    reap();

    LaunchStatus status;
    if (recv(lifeline_.get(), &status, sizeof status, MSG_DONTWAIT) != sizeof status) {
        throw MachineError(output_.empty() || !ended
                               ? "a sandboxed process was lost, or did not end when killed"
                               : "the sandbox failed: " + std::string(trimmed(output_)));
    }
    if (status.sandbox_failure[0] != '\0') {
        throw MachineError(std::string("the sandbox failed: ") + status.sandbox_failure.data());
    }
    Ending ending{exceeded_, WIFSIGNALED(status.wait_status) ? WTERMSIG(status.wait_status) : 0,
                  WIFEXITED(status.wait_status) ? WEXITSTATUS(status.wait_status) : 0,
                  std::move(output_)};
    if (!ending.limit && ending.signal == SIGXFSZ) {
        ending.limit = Limit::files;
    } else if (!ending.limit && !ended) {
        ending.limit = Limit::time;
    }
    return ending;
}

} // namespace espgrade
