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
    std::string device{};   ///< Where it judges. On a cluster, that is known only from a result.
    bool lacks_gpu = false; ///< It emulates, though nobody has asked for that.

    bool operator==(const QueueStatus&) const = default;
};

/// It holds the text of the last whole course.toml, for a process that starts while that is cut
/// off.
inline fs::path settings_file_beside(const fs::path& status_file) {
    return status_file.parent_path() / "settings";
}

/// False if the disk does not take it.
bool write_queue_status(const fs::path& path, const QueueStatus& status);
QueueStatus read_queue_status(const fs::path& path);

} // namespace espgrade
