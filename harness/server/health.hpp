#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

struct ServerHealth {
    explicit ServerHealth(const Exchange& exchange);

    QueueStatus status;
    int crashes;
    std::vector<Receipt> open; ///< The running ones, and then the queue.
    std::size_t waiting = 0;
    UnixTime longest_wait = 0; ///< In seconds.
    std::uintmax_t free_bytes = 0;
    /// What the staff should see to. Empty if all is well.
    std::vector<std::string> troubles;
};

} // namespace espgrade
