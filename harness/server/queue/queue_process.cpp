#include "harness/server/queue/queue_process.hpp"

namespace espgrade {

QueueProcess::QueueProcess(const fs::path& folder, const QueueOptions& options, Notify notify)
    : notify_(std::move(notify)),
      command_(own_command(queue_command_name, options.run.platform) +
               Words{"--course", folder, "--status", status_file_, "--server",
                     std::to_string(getpid()), "--jobs", std::to_string(options.run.cores())}) {
    if (options.slurm) {
        command_.emplace_back("--slurm");
    }
    if (!options.machine.empty()) {
        command_ = command_ + Words{"--machine", options.machine};
    }
}

void QueueProcess::keep_running(ReceiptStore receipts) {
    if ((process_ && process_->is_running()) || Clock::now() < next_start_) {
        return;
    }
    next_start_ = after(Seconds(2));
    try {
        if (process_) {
            process_.reset();
            ++crashes_;
            notify_("The process that judges has ended, and is started again.");
            // Otherwise a submission that makes it crash would hold up the queue for ever.
            receipts.fail_running(unix_now());
        }
        process_.emplace(command_);
    } catch (const std::exception& error) {
        write_queue_status(status_file_, {"not running", "", true, error.what(), unix_now()});
    }
}

} // namespace espgrade
