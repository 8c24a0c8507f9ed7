#include "harness/emulator/skipped_kernels.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>

namespace espgrade::emulator {
namespace {

struct SkippedLaunches {
    __espgrade::Configuration largest{};
    std::size_t count = 0;
};

/// By Configuration::kernel_site.
std::map<const void*, SkippedLaunches> skipped_kernels;

double threads_of(const __espgrade::Configuration& launch) {
    return volume(launch.blocks) * volume(launch.threads);
}

std::string launch_text(const __espgrade::Configuration& launch, cudaError_t error) {
    return fmt::format("{} {} {} {} {} {} {} {}", launch.blocks.x, launch.blocks.y, launch.blocks.z,
                       launch.threads.x, launch.threads.y, launch.threads.z, launch.shared_bytes,
                       cudaGetErrorName(error));
}

} // namespace

void note_skipped_launch(const __espgrade::Configuration& launch, cudaError_t error) {
    // A launch of no blocks, as for an empty remainder, is refused too, but loses nothing.
    if (error != cudaSuccess && threads_of(launch) > 0) {
        report(refused_launch_code, launch_text(launch, error), launch.launch_site);
    } else if (error == cudaSuccess) {
        SkippedLaunches& own = skipped_kernels[launch.kernel_site];
        if (++own.count == 1 || threads_of(launch) > threads_of(own.largest)) {
            own.largest = launch;
        }
    }
}

void before_host_reads(const Buffer& buffer) {
    // The task's buffers hold no inputs here either.
    if (skips_kernels() &&
        (!skipped_kernels.empty() || !buffer.is_host_visible() || buffer.belongs_to_caller) &&
        is_unreported(refused_launch_code)) {
        report_skipped_kernels();
        fail_unsupported("host code that needs the results of kernels that are left out", nullptr);
    }
}

void report_skipped_kernels() {
    for (const auto& [site, launches] : skipped_kernels) {
        report_again(
            largest_launch_code,
            fmt::format("{} {}", launch_text(launches.largest, cudaSuccess), launches.count), site,
            launches.largest.launch_site);
    }
    skipped_kernels.clear();
}

} // namespace espgrade::emulator
