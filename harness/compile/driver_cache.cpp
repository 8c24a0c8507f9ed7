#include "harness/compile/driver_cache.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/folders.hpp"

#include <fmt/core.h>

namespace espgrade {

fs::path filled_driver_cache(const std::string& driver, const fs::path& work_folder,
                             const std::function<bool(const std::string& setting)>& fill) {
    // The user's cache may be absent, or on a full disk.
    for (const fs::path& parent : {user_cache_folder(), work_folder}) {
        fs::path cache = parent / (digest_of({driver}) + ".driver");
        std::error_code error;
        // Several commands may run at once, so the folder gets its name only when it is whole.
        const fs::path unfinished = parent / fmt::format("{:x}.unfinished", fresh_seed());
        if (!parent.empty() && !fs::exists(cache, error) &&
            fs::create_directory(unfinished, error)) {
            if (fill("CUDA_CACHE_PATH=" + unfinished.string()) &&
                !fs::is_empty(unfinished, error)) {
                fs::rename(unfinished, cache, error);
            }
            fs::remove_all(unfinished, error);
        }
        if (!parent.empty() && fs::exists(cache, error)) {
            return cache;
        }
    }
    return {};
}

void give_driver_cache(const fs::path& cache, SandboxJob& job) {
    if (cache.empty()) {
        job.environment.emplace_back("CUDA_CACHE_DISABLE=1");
        return;
    }
    constexpr std::size_t room_for_the_cache = 64 * mebibyte;
    const fs::path copy = job.scratch / ".driver-cache";
    std::error_code ignored; // Without its copy, the job only starts more slowly.
    // Student code may have run in this folder before, and left links.
    fs::remove_all(copy, ignored);
    if (fs::create_directory(copy, ignored)) {
        fs::copy(cache, copy, fs::copy_options::recursive, ignored);
    }
    job.environment.push_back("CUDA_CACHE_PATH=" + copy.string());
    job.limits.file_bytes += room_for_the_cache;
}

} // namespace espgrade
