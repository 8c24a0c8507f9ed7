#include "harness/support/subprocess.hpp"

#include "harness/support/folders.hpp"
#include "harness/support/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace espgrade {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& s) { return s.data(); });
    return pointers;
}

Descriptor new_log(const fs::path& path) {
    Descriptor log(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!log) {
        throw_system_failure("write " + path.string());
    }
    return log;
}

} // namespace

pid_t spawn(std::vector<std::string> command, SpawnOptions options) {
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    // By way of higher numbers, so that none is overwritten before it is copied.
    const int count = static_cast<int>(options.descriptors.size());
    std::vector<Descriptor> copies;
    for (const int descriptor : options.descriptors) {
        copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, count + 1));
        posix_spawn_file_actions_adddup2(&actions, copies.back().get(),
                                         static_cast<int>(copies.size()));
    }
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, count + 1);
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());

    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    sigset_t all{};
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(
        &attributes, options.own_environment ? POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF : 0);

    pid_t child = 0;
    const int error = posix_spawnp(
        &child, command[0].c_str(), &actions, &attributes, c_strings(command).data(),
        options.own_environment ? c_strings(*options.own_environment).data() : environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        errno = error;
        throw_system_failure(
            (options.own_environment ? "start " : "run ") + command[0] +
            (error == EACCES && options.own_environment ? " (TMPDIR has to allow programs)" : ""));
    }
    return child;
}

Subprocess::Subprocess(std::vector<std::string> command, const fs::path& log,
                       const fs::path& error_log) {
    const Descriptor output = new_log(log);
    const Descriptor errors = error_log.empty() ? Descriptor() : new_log(error_log);
    id_ = spawn(std::move(command), {{output.get(), errors ? errors.get() : output.get()}});
}

Subprocess::~Subprocess() {
    if (id_ != 0) {
        ::kill(id_, SIGTERM);
        wait();
    }
}

bool Subprocess::is_running() const {
    siginfo_t state{};
    return waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == 0;
}

bool Subprocess::wait() {
    int status = 1;
    TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
    id_ = 0;
    return status == 0;
}

void Subprocess::kill() {
    if (id_ != 0) {
        ::kill(id_, SIGKILL);
        wait();
    }
}

CommandOutput run_command(const std::vector<std::string>& command, Seconds limit) {
    const ScratchFolder scratch;
    Subprocess process(command, scratch.path() / "log", scratch.path() / "errors");
    for (const Clock::time_point deadline = after(limit); process.is_running();) {
        if (Clock::now() > deadline) {
            process.kill();
            throw MachineError(
                fmt::format("no answer in {:g} s from {:.200}", limit.count(), join(command, " ")));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    const bool succeeded = process.wait();
    return {succeeded, read_file(scratch.path() / "log", 64 * mebibyte),
            read_file(scratch.path() / "errors", 64 * mebibyte)};
}

} // namespace espgrade
