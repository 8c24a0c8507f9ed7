#include "harness/server/queue/queue_process.hpp"

#include "harness/course/course_file.hpp"

namespace espgrade {

QueueProcess::QueueProcess(const fs::path& folder, const QueueOptions& options, Notify notify)
    : notify_(std::move(notify)),
      command_(own_command(queue_command_name, options.run.platform) +
               Words{"--course", folder, "--status", status_file_, "--server",
                     std::to_string(getpid()), "--jobs", std::to_string(options.run.cores())}) {
    write_settings_beside(status_file_, read_course_texts(folder));
    if (options.slurm) {
        command_.emplace_back("--slurm");
    }
    if (!options.machine.empty()) {
        command_ = command_ + Words{"--machine", options.machine};
    }
}

void QueueProcess::keep_running() {
    if ((process_ && process_->is_running()) || Clock::now() < next_start_) {
        return;
    }
    next_start_ = after(Seconds(2));
    try {
        if (process_) {
            process_.reset();
            ++crashes_;
            notify_("The process that judges has ended, and is started again.");
        }
        process_.emplace(crashes_ > 0 ? command_ + Words{"--after-crash"} : command_);
    } catch (const std::exception& error) {
        write_queue_status(status_file_, {"not running", "", true, error.what(), unix_now()});
    }
}

} // namespace espgrade
