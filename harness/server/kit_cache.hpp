#pragma once

#include "harness/grading/course_state.hpp"
#include "harness/support/file_lock.hpp"

#include <atomic>
#include <mutex>

namespace espgrade {

/// Keeps each assignment's starter kit as a zip, since making one can take seconds. Any thread may
/// call.
class KitCache {
public:
    /// Makes the kit again if the assignment has changed. Throws a Refusal.
    std::shared_ptr<const std::string> zip_of(const AssignmentState& own, const fs::path& folder,
                                              const Notify& notify);

private:
    struct Kit {
        std::string digest; ///< Of all that it was made from.
        std::shared_ptr<const std::string> zip;
    };

    std::mutex mutex_;
    std::atomic<int> waiting_ = 0;
    std::map<std::string, Kit> kits_; ///< By the assignment's name.
};

} // namespace espgrade
