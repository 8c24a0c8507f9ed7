// What the process that works off the queue tells the server, by way of a file.
#pragma once

#include "harness/course/course_file.hpp"
#include "harness/support/files.hpp"

#include <cstdint>

namespace espgrade {

struct QueueStatus {
    std::string activity = "starting";
    std::string machine;
    /// Some or all cannot be judged until `trouble` is mended.
    bool is_stalled = false;
    std::string trouble; ///< The latest, which may be over.
    std::int64_t trouble_at = 0;
    /// By assignment: where it judges. On a cluster, that is known only from a result.
    std::map<std::string, std::string> devices{};
    bool lacks_gpu = false; ///< It emulates, though nobody has asked for that.

    std::set<std::string> stalled_assignments{}; ///< Empty if the trouble holds up all.

    [[nodiscard]] bool holds_up(const std::string& assignment) const {
        return is_stalled &&
               (stalled_assignments.empty() || stalled_assignments.contains(assignment));
    }
    bool operator==(const QueueStatus&) const = default;
};

// Keep the last whole settings beside the status, for a process that starts while a file is cut
// off.
void write_settings_beside(const fs::path& status_file, const CourseTexts& texts);
CourseTexts read_settings_beside(const fs::path& status_file);

/// False if the disk does not take it.
bool write_queue_status(const fs::path& path, const QueueStatus& status);
QueueStatus read_queue_status(const fs::path& path);

} // namespace espgrade
