#include "harness/support/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <future>
#include <vector>

namespace espgrade {

int usable_cores() {
    cpu_set_t cores{};
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void for_each_parallel(std::size_t count, int jobs, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next{0};
    std::vector<std::future<void>> threads(std::min(count, static_cast<std::size_t>(jobs)));
    for (std::future<void>& thread : threads) {
        thread = std::async(std::launch::async, [&] {
            try {
                for (std::size_t index = next++; index < count; index = next++) {
                    work(index);
                }
            } catch (...) {
                next = count;
                throw;
            }
        });
    }
    for (std::future<void>& thread : threads) {
        thread.get();
    }
}

} // namespace espgrade
