#include "harness/emulator/arena.hpp"
#include "harness/emulator/runtime.hpp"

#include <bit>

namespace espgrade::emulator {
namespace {

cudaError_t allocate_into(void** address, std::size_t bytes, Space space) {
    const std::scoped_lock lock(runtime_mutex);
    require_no_capture("an allocation");
    if (address == nullptr) {
        return noted(cudaErrorInvalidValue);
    }
    const Buffer* buffer = bytes > 0 ? allocate(bytes, space) : nullptr;
    *address = buffer != nullptr ? buffer->start : nullptr;
    return noted(buffer == nullptr && bytes > 0 ? cudaErrorMemoryAllocation : cudaSuccess);
}

cudaError_t release_at(const void* address, Space one, Space other) {
    const std::scoped_lock lock(runtime_mutex);
    require_no_capture("freeing memory");
    Buffer* buffer = buffer_near(address);
    if (address == nullptr) {
        return cudaSuccess;
    }
    // On a GPU too, the task's buffers are parts of a larger allocation.
    if (buffer == nullptr || buffer->start != address || buffer->is_freed ||
        buffer->belongs_to_caller || buffer->name != nullptr ||
        (buffer->space != one && buffer->space != other)) {
        return noted(cudaErrorInvalidValue);
    }
    release(*buffer);
    return cudaSuccess;
}

} // namespace
} // namespace espgrade::emulator

using namespace espgrade::emulator;

cudaError_t cudaMalloc(void** address, size_t bytes) {
    return allocate_into(address, bytes, Space::global);
}

cudaError_t cudaMallocAsync(void** address, size_t bytes, cudaStream_t /*stream*/) {
    return cudaMalloc(address, bytes);
}

cudaError_t cudaMallocPitch(void** address, size_t* pitch, size_t width, size_t height) {
    constexpr std::size_t row_alignment = 512;
    *pitch = (width + row_alignment - 1) / row_alignment * row_alignment;
    return cudaMalloc(address, *pitch * height);
}

cudaError_t cudaMallocManaged(void** address, size_t bytes, unsigned /*flags*/) {
    return allocate_into(address, bytes, Space::managed);
}

cudaError_t cudaMallocHost(void** address, size_t bytes) {
    return allocate_into(address, bytes, Space::pinned);
}

cudaError_t cudaHostAlloc(void** address, size_t bytes, unsigned /*flags*/) {
    return cudaMallocHost(address, bytes);
}

cudaError_t cudaFree(void* address) { return release_at(address, Space::global, Space::managed); }
cudaError_t cudaFreeAsync(void* address, cudaStream_t /*stream*/) { return cudaFree(address); }
cudaError_t cudaFreeHost(void* address) {
    return release_at(address, Space::pinned, Space::pinned);
}

cudaError_t cudaHostRegister(void* address, size_t /*bytes*/, unsigned /*flags*/) {
    Buffer* buffer = buffer_near(address);
    if (buffer == nullptr || !buffer->belongs_to_caller || !buffer->is_host_visible()) {
        fail_unsupported("cudaHostRegister, except for the task's buffers on the host", nullptr);
    }
    buffer->space = Space::pinned;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* address) {
    Buffer* buffer = buffer_near(address);
    if (buffer == nullptr || !buffer->belongs_to_caller || !buffer->is_host_visible()) {
        return noted(cudaErrorInvalidValue);
    }
    buffer->space = Space::pageable;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    *free = device_bytes - allocated_bytes();
    *total = device_bytes;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
    const Buffer* buffer = buffer_near(address);
    void* const same = const_cast<void*>(address);
    if (buffer == nullptr || !buffer->holds(address, 1) || buffer->space == Space::pageable) {
        *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, same};
    } else if (buffer->is_host_visible()) {
        *attributes = {buffer->space == Space::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
                       0, same, same};
    } else {
        *attributes = {cudaMemoryTypeDevice, 0, same, nullptr};
    }
    return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* /*how*/, const void* /*view*/) {
    const auto& [elements, format, bytes] = resource->res.linear;
    void* place = nullptr;
    if (resource->resType != cudaResourceTypeLinear || buffer_near(elements) == nullptr ||
        cudaMallocManaged(&place, sizeof(__espgrade::Texture)) != cudaSuccess) {
        return noted(cudaErrorInvalidValue);
    }
    *static_cast<__espgrade::Texture*>(place) = {elements, bytes};
    *texture = reinterpret_cast<cudaTextureObject_t>(place);
    return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return cudaFree(std::bit_cast<void*>(texture));
}
