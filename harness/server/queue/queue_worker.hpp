// Works off the queue. It has a process of its own, so that neither a crash of a GPU driver nor the
// memory of a large case can keep a student from handing in.
#pragma once

#include "harness/server/queue/queue_options.hpp"

namespace espgrade {

/// Returns when it is interrupted.
void work_off_queue(const fs::path& folder, const QueueOptions& options,
                    const fs::path& status_file, bool follows_crash, const Notify& notify);

} // namespace espgrade
