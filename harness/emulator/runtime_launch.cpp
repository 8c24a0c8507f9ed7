// Launches, with CUDA's limits.
#include "harness/emulator/access.hpp"
#include "harness/emulator/occupancy.hpp"
#include "harness/emulator/runtime.hpp"
#include "harness/emulator/skipped_kernels.hpp"
#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

#include <map>
#include <sstream>

namespace espgrade::emulator {
namespace {

/// A stack, as a launch's arguments may come from a function that launches too.
thread_local std::vector<__espgrade::Configuration> configurations;
thread_local std::vector<Reference> pending_references;
std::map<const void*, __espgrade::KernelCaller*> kernel_callers;
/// One for all kernels, which cannot be told apart without nvcc.
std::size_t raised_shared_bytes = 0;

Buffer& dynamic_shared_buffer() {
    static Buffer* const buffer =
        allocate(device_properties().sharedMemPerBlockOptin, Space::shared);
    return *buffer;
}

/// Of the kernel whose code holds `site`. Without nvcc's word, they are so modest that any launch
/// fits.
KernelNeeds needs_at(Site site) {
    static std::map<Site, KernelNeeds> known;
    if (!known.contains(site)) {
        const char* listed = std::getenv(kernels_variable);
        std::istringstream numbers(listed != nullptr ? listed : "");
        const std::uint64_t offset = code_offset(site);
        known[site] = {};
        KernelNeeds needs;
        for (std::uint64_t start = 0, end = 0; numbers >> start >> end >> needs.architecture >>
                                               needs.registers >> needs.shared_bytes;) {
            known[site] = start <= offset && offset < end ? needs : known[site];
        }
    }
    return known[site];
}

/// A site is a return address, and so lies just past the byte that it stands for.
KernelNeeds needs_of(const void* kernel) { return needs_at(static_cast<const char*>(kernel) + 1); }

std::size_t most_dynamic_bytes(const KernelNeeds& needs) {
    return std::max(raised_shared_bytes,
                    device_properties().sharedMemPerBlock - needs.shared_bytes);
}

int most_threads(const KernelNeeds& needs) {
    return std::min<int>(most_block_threads, threads_with_registers(needs));
}

bool fits(dim3 extent, std::span<const int, 3> most) {
    return volume(extent) > 0 && std::cmp_less_equal(extent.x, most[0]) &&
           std::cmp_less_equal(extent.y, most[1]) && std::cmp_less_equal(extent.z, most[2]);
}

cudaError_t refusal_of(const __espgrade::Kernel& kernel) {
    const __espgrade::Configuration& given = kernel.given;
    const cudaDeviceProp& device = device_properties();
    const KernelNeeds needs = needs_at(given.kernel_site);
    const double threads = volume(given.threads);
    if (!fits(given.blocks, device.maxGridSize) || !fits(given.threads, device.maxThreadsDim) ||
        threads > std::min(most_block_threads, kernel.most_threads) ||
        given.shared_bytes > most_dynamic_bytes(needs)) {
        return cudaErrorInvalidValue;
    }
    if (threads > most_threads(needs)) {
        return cudaErrorLaunchOutOfResources;
    }
    // All blocks have to be on the card at once, to meet at a barrier.
    if (given.is_cooperative &&
        volume(given.blocks) >
            device.multiProcessorCount *
                resident_blocks(needs, static_cast<int>(threads), given.shared_bytes)) {
        return cudaErrorCooperativeLaunchTooLarge;
    }
    return cudaSuccess;
}

cudaError_t run_kernel(const __espgrade::Kernel& kernel, const std::vector<Reference>& passed) {
    constexpr double most_emulated_threads = 1e8;
    if (skips_kernels()) {
        note_skipped_launch(kernel.given, cudaSuccess);
        return cudaSuccess;
    }
    if (const double threads = volume(kernel.given.blocks) * volume(kernel.given.threads);
        threads > most_emulated_threads) {
        fail_unsupported(fmt::format("a launch of {:.0f} threads", threads), nullptr);
    }
    dynamic_shared_buffer().bytes = kernel.given.shared_bytes;
    dynamic_shared_buffer().name = "the dynamic shared memory";
    prepare_checks(kernel, passed);
    run_grid(kernel);
    return cudaSuccess;
}

} // namespace
} // namespace espgrade::emulator

using namespace espgrade::emulator;

void __espgrade::configure(dim3 blocks, dim3 threads, size_t shared_bytes, cudaStream_t stream,
                           bool is_cooperative) {
    if (on_device) {
        fail_unsupported("a launch from within a kernel", ESPGRADE_CALLER);
    }
    configurations.push_back(
        {blocks, threads, shared_bytes, stream, is_cooperative, ESPGRADE_CALLER, nullptr});
}

__espgrade::Configuration __espgrade::take_configuration() {
    if (configurations.empty()) {
        fail("wrong_side", "{0}: this kernel is called without <<<blocks, threads>>>.",
             ESPGRADE_CALLER);
    }
    Configuration configuration = configurations.back();
    configurations.pop_back();
    configuration.kernel_site = ESPGRADE_CALLER;
    return configuration;
}

void __espgrade::note_reference(const void* address, size_t bytes, const char* name) {
    pending_references.push_back({address, bytes, name});
}

void __espgrade::register_kernel(const void* kernel, KernelCaller* caller) {
    const std::scoped_lock lock(runtime_mutex);
    kernel_callers[kernel] = caller;
}

void __espgrade::call_registered(const void* kernel, void** arguments) {
    const std::scoped_lock lock(runtime_mutex);
    if (!kernel_callers.contains(kernel)) {
        fail_unsupported("a launch through a void* that is not cast from the kernel's name",
                         ESPGRADE_CALLER);
    }
    kernel_callers[kernel](kernel, arguments);
}

void* __espgrade::dynamic_shared() { return dynamic_shared_buffer().start; }

cudaError_t __cudaLaunchKernel(const __espgrade::Kernel* kernel, dim3 /*blocks*/, dim3 /*threads*/,
                               void** /*unused*/, size_t /*shared_bytes*/, cudaStream_t stream) {
    const std::scoped_lock lock(runtime_mutex);
    const std::vector<Reference> passed = std::exchange(pending_references, {});
    if (const cudaError_t error = refusal_of(*kernel); error != cudaSuccess) {
        if (skips_kernels()) {
            note_skipped_launch(kernel->given, error);
        }
        return noted(error);
    }
    return in_stream(stream, [passed, original = *kernel,
                              closure = KeptBytes(kernel->closure, kernel->closure_bytes)] {
        __espgrade::Kernel kept = original;
        kept.closure = closure.data();
        return run_kernel(kept, passed);
    });
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
    const std::scoped_lock lock(runtime_mutex);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        const auto bytes = static_cast<std::size_t>(value);
        if (bytes > device_properties().sharedMemPerBlockOptin) {
            return noted(cudaErrorInvalidValue);
        }
        raised_shared_bytes = std::max(raised_shared_bytes, bytes);
    }
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    const std::scoped_lock lock(runtime_mutex);
    const espgrade::KernelNeeds needs = needs_of(kernel);
    *attributes = {.sharedSizeBytes = static_cast<std::size_t>(needs.shared_bytes),
                   .maxThreadsPerBlock = most_threads(needs),
                   .numRegs = needs.registers,
                   .ptxVersion = needs.architecture,
                   .binaryVersion = needs.architecture,
                   .maxDynamicSharedSizeBytes = static_cast<int>(most_dynamic_bytes(needs))};
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
    const std::scoped_lock lock(runtime_mutex);
    if (threads <= 0) {
        return noted(cudaErrorInvalidValue);
    }
    *blocks = resident_blocks(needs_of(kernel), threads, shared_bytes);
    return cudaSuccess;
}
