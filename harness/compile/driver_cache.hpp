// NVIDIA's OpenCL driver compiles kernels of its own for each new context, which takes seconds
// unless it finds them in its cache. A cache that workers shared would let one student change
// another's code. So a process of ours fills one, and each worker gets a copy.
#pragma once

#include "harness/sandbox/job.hpp"

#include <functional>

namespace espgrade {

/// Returns the filled cache: the one that this user has for `driver`, or else a new one. `fill` has
/// to open the device with the environment that it is given. The path is empty if that fails.
fs::path filled_driver_cache(const std::string& driver, const fs::path& work_folder,
                             const std::function<bool(const std::string& setting)>& fill);

/// Copies the cache into the job's scratch folder. If `cache` is empty, the job gets none.
void give_driver_cache(const fs::path& cache, SandboxJob& job);

} // namespace espgrade
