// The calls of CUDA's driver that harness/run/worker/buffers.cpp makes.
#include "harness/emulator/arena.hpp"
#include "harness/emulator/runtime.hpp"
#include "harness/emulator/skipped_kernels.hpp"
#include "harness/emulator/traffic.hpp"

#include <algorithm>
#include <set>

using namespace espgrade::emulator;

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
#pragma GCC visibility push(default)
extern "C" {

int espgradeAttach(const Attachment* from_worker) {
    attachment = *from_worker;
    return 0;
}

/// For a replaceable buffer, which the submission may free, but which the worker still needs.
void espgradeMarkFreed(void* address, bool is_freed) { buffer_near(address)->is_freed = is_freed; }

int espgradeBeginCall(espgrade::Emulation wanted, espgrade::NewMemory filling) {
    emulation = wanted;
    new_memory = filling;
    forget_findings();
    return 0;
}

int espgradeEndCall() {
    report_skipped_kernels();
    report_traffic();
    return 0;
}

int cuInit(unsigned /*flags*/) { return 0; }
int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) { return 0; }
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuCtxSynchronize() { return cudaDeviceSynchronize(); }
int cuMemGetInfo_v2(size_t* free, size_t* total) { return cudaMemGetInfo(free, total); }

int cuGetErrorName(cudaError_t error, const char** name) {
    *name = cudaGetErrorName(error);
    return 0;
}

int cuGetErrorString(cudaError_t error, const char** description) {
    *description = cudaGetErrorString(error);
    return 0;
}

int cuMemAlloc_v2(void** address, size_t bytes) {
    const std::scoped_lock lock(runtime_mutex);
    const Buffer* buffer = allocate(bytes, Space::global, Owner::caller);
    *address = buffer != nullptr ? buffer->start : nullptr;
    return buffer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

int cuMemFree_v2(void* address) {
    const std::scoped_lock lock(runtime_mutex);
    release(*buffer_near(address));
    return 0;
}

/// The worker names its buffers before each call.
int espgradeNameBuffer(void* address, const char* name, bool is_on_host) {
    static std::set<std::string> names;
    Buffer& buffer = *buffer_near(address);
    buffer.name = names.emplace(name).first->c_str();
    if (is_on_host) {
        buffer.space = Space::pageable;
        buffer.words = std::vector<GlobalWord>();
    }
    return 0;
}

int cuMemsetD32_v2(std::uint32_t* address, std::uint32_t value, size_t count) {
    std::fill_n(address, skips_kernels() ? 0 : count, value);
    buffer_near(address)->mark_written(address, count * sizeof value);
    return 0;
}

int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

int cuPointerGetAttribute(unsigned* type, int /*attribute*/, const void* address) {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, address);
    *type = attributes.type;
    return 0;
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
