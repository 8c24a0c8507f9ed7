#include "harness/support/subprocess.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/scratch.hpp"
#include "harness/support/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace espgrade {

Subprocess::Subprocess(std::vector<std::string> command, const fs::path& log) {
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(),
                           [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int error =
        posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        errno = error;
        throw_system_failure("run " + command.front());
    }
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
    const Scratch scratch;
    Subprocess process(command, scratch.path() / "log");
    for (const Clock::time_point deadline = after(limit); process.is_running();) {
        if (Clock::now() > deadline) {
            process.kill();
            throw MachineError(
                fmt::format("no answer in {:g} s from {:.200}", limit.count(), join(command, " ")));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    const bool succeeded = process.wait();
    return {succeeded, read_file(scratch.path() / "log", 64 * mebibyte)};
}

} // namespace espgrade
