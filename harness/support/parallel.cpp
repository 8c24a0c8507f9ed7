#include "harness/support/parallel.hpp"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>

namespace espgrade {

int usable_cores() {
    cpu_set_t cores{};
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::size_t usable_memory() {
    auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        // A scheduler may set its limit on any control group above this process's own.
        std::filesystem::path group = "/sys/fs/cgroup";
        for (const auto& part :
             std::filesystem::path(line.starts_with("0::") ? "." + line.substr(3) : "")) {
            group /= part;
            if (std::size_t limit = 0; std::ifstream(group / "memory.max") >> limit) {
                bytes = std::min(bytes, limit);
            }
        }
    }
    return bytes;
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
