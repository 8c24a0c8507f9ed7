// The server's hold on the process that works off the queue.
#pragma once

#include "harness/server/queue/queue_options.hpp"
#include "harness/server/queue/queue_status.hpp"
#include "harness/support/folders.hpp"
#include "harness/support/subprocess.hpp"

#include <atomic>

namespace espgrade {

class QueueProcess {
public:
    QueueProcess(const fs::path& folder, const QueueOptions& options, Notify notify);

    /// Starts it unless it runs. Only the main thread may call, as the process ends with the thread
    /// that started it.
    void keep_running();

    // Any thread may call these.
    [[nodiscard]] QueueStatus status() const { return read_queue_status(status_file_); }
    [[nodiscard]] int crashes() const { return crashes_; }

private:
    Notify notify_;
    ScratchFolder scratch_;
    fs::path status_file_ = scratch_.path() / "status";
    Words command_;
    std::optional<Subprocess> process_;
    Clock::time_point next_start_;
    std::atomic<int> crashes_ = 0;
};

} // namespace espgrade
