// Launches, with CUDA's limits.
#include "harness/emulator/access.hpp"
#include "harness/emulator/runtime.hpp"
#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

namespace espgrade::emulator {
namespace {

/// A stack, as a launch's arguments may come from a function that launches too.
thread_local std::vector<__espgrade::Configuration> configurations;
/// One for all kernels, which the emulator cannot tell apart.
std::size_t most_dynamic_shared_bytes = device_properties().sharedMemPerBlock;

Buffer& dynamic_shared_buffer() {
    static Buffer* const buffer =
        allocate(device_properties().sharedMemPerBlockOptin, Space::shared);
    return *buffer;
}

double volume(dim3 extent) { return 1.0 * extent.x * extent.y * extent.z; }

bool fits(dim3 extent, std::span<const int, 3> most) {
    return volume(extent) > 0 && std::cmp_less_equal(extent.x, most[0]) &&
           std::cmp_less_equal(extent.y, most[1]) && std::cmp_less_equal(extent.z, most[2]);
}

} // namespace
} // namespace espgrade::emulator

using namespace espgrade::emulator;

void __espgrade::configure(dim3 blocks, dim3 threads, size_t shared_bytes, cudaStream_t stream) {
    if (on_device) {
        fail_unsupported("a launch from within a kernel", ESPGRADE_CALLER);
    }
    configurations.push_back({blocks, threads, shared_bytes, stream});
}

__espgrade::Configuration __espgrade::take_configuration() {
    if (configurations.empty()) {
        fail("kernel_failure", "{0}: this kernel is called without <<<blocks, threads>>>.",
             ESPGRADE_CALLER);
    }
    const Configuration configuration = configurations.back();
    configurations.pop_back();
    return configuration;
}

void* __espgrade::dynamic_shared() { return dynamic_shared_buffer().start; }

cudaError_t __cudaLaunchKernel(const __espgrade::Kernel* kernel, dim3 blocks, dim3 threads,
                               void** /*unused*/, size_t shared_bytes, cudaStream_t stream) {
    constexpr double most_threads = 1e8;
    const std::scoped_lock lock(runtime_mutex);
    const cudaDeviceProp& device = device_properties();
    if (!fits(blocks, device.maxGridSize) || !fits(threads, device.maxThreadsDim) ||
        volume(threads) > std::min(most_block_threads, kernel->most_threads) ||
        shared_bytes > most_dynamic_shared_bytes) {
        return noted(cudaErrorInvalidValue);
    }
    if (!is_live_stream(stream)) {
        return noted(cudaErrorInvalidResourceHandle);
    }
    if (volume(blocks) * volume(threads) > most_threads) {
        fail_unsupported(
            fmt::format("a launch of {:.0f} threads", volume(blocks) * volume(threads)), nullptr);
    }
    dynamic_shared_buffer().bytes = shared_bytes;
    dynamic_shared_buffer().name = "the dynamic shared memory";
    prepare_checks(*kernel);
    run_grid(*kernel, blocks, threads);
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
    const std::scoped_lock lock(runtime_mutex);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        const auto bytes = static_cast<std::size_t>(value);
        if (bytes > device_properties().sharedMemPerBlockOptin) {
            return noted(cudaErrorInvalidValue);
        }
        most_dynamic_shared_bytes = std::max(most_dynamic_shared_bytes, bytes);
    }
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
    const cudaDeviceProp& device = device_properties();
    const int architecture = 10 * device.major + device.minor;
    *attributes = {.maxThreadsPerBlock = device.maxThreadsPerBlock,
                   .numRegs = device.regsPerMultiprocessor / device.maxThreadsPerMultiProcessor,
                   .ptxVersion = architecture,
                   .binaryVersion = architecture,
                   .maxDynamicSharedSizeBytes = static_cast<int>(most_dynamic_shared_bytes)};
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/,
                                                          int threads, size_t shared_bytes) {
    constexpr std::size_t reserved_bytes = 1024;
    const cudaDeviceProp& device = device_properties();
    if (threads <= 0) {
        return noted(cudaErrorInvalidValue);
    }
    *blocks = std::min(
        {device.maxBlocksPerMultiProcessor, device.maxThreadsPerMultiProcessor / threads,
         static_cast<int>(device.sharedMemPerMultiprocessor / (shared_bytes + reserved_bytes))});
    return cudaSuccess;
}
