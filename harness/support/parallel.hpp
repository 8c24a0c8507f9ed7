#pragma once

#include <cstddef>
#include <functional>

namespace espgrade {

/// The cores that this process may use, which under a scheduler are fewer than the machine's.
int usable_cores();

/// Calls `work` for each index below `count` on up to `jobs` threads. The first exception stops
/// the handing out of indices, and is thrown again here.
void for_each_parallel(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

} // namespace espgrade
