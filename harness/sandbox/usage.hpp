// Resource limits alone do not hold: they miss shared mappings and deleted files, and the process
// limit does not bind root. So a watchdog measures instead.
#pragma once

#include "harness/sandbox/job.hpp"

#include <sys/types.h>

namespace espgrade {

/// `root` and all of its descendants.
std::vector<pid_t> process_tree(pid_t root);

/// The limit that the processes below `root` are over at this moment.
std::optional<Limit> exceeded_limit(pid_t root, const Job& job);

} // namespace espgrade
