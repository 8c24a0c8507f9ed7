// What the process that works off the queue tells the server, by way of a file.
#pragma once

#include "harness/support/files.hpp"

#include <cstdint>

namespace espgrade {

struct QueueStatus {
    std::string activity = "starting";
    std::string machine;
    /// Nothing can be judged until `trouble` is mended.
    bool is_stalled = false;
    std::string trouble; ///< The latest, which may be over.
    std::int64_t trouble_at = 0;

    bool operator==(const QueueStatus&) const = default;
};

/// False if the disk does not take it.
bool write_queue_status(const fs::path& path, const QueueStatus& status);
QueueStatus read_queue_status(const fs::path& path);

} // namespace espgrade
