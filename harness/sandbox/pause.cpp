#include "harness/sandbox/pause.hpp"

#include "harness/sandbox/job.hpp"
#include "harness/support/clock.hpp"

#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace espgrade {
namespace {

bool has_stopped(pid_t process) {
    std::error_code error;
    for (fs::directory_iterator thread(fmt::format("/proc/{}/task", process), error);
         !error && thread != fs::directory_iterator(); thread.increment(error)) {
        // The state follows the thread's name, which may hold any character.
        std::string fields;
        std::getline(std::ifstream(thread->path() / "stat"), fields, '\0');
        const std::string state = fields.substr(fields.rfind(')') + 1);
        if (!state.starts_with(" T") && !state.starts_with(" Z")) {
            return false;
        }
    }
    return true;
}

} // namespace

Pause::Pause(pid_t launcher) : program_(process_tree(launcher).back()) {
    kill(program_, SIGSTOP);
    const Clock::time_point deadline = after(Seconds(1));
    while (!is_complete_ && Clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        is_complete_ = has_stopped(program_);
    }
}

Pause::~Pause() { kill(program_, SIGCONT); }

} // namespace espgrade
