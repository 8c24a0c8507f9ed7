// Copies and fills, to and from buffers and symbols.
#include "harness/emulator/access.hpp"
#include "harness/emulator/runtime.hpp"
#include "harness/emulator/skipped_kernels.hpp"

#include <fmt/core.h>

#include <cstring>

namespace espgrade::emulator {
namespace {

enum class Side : std::uint8_t { any, device };

/// Whether CUDA accepts this end of a copy.
bool is_usable(const Access& end, Side side) {
    constexpr std::size_t most_bytes = std::size_t{1} << 30;
    const Buffer* buffer = buffer_near(end.address);
    if (buffer == nullptr) {
        return end.address != nullptr && side == Side::any;
    }
    if ((buffer->is_symbol() && !buffer->address_was_taken) ||
        (buffer->space == Space::pageable && side == Side::device)) {
        return false;
    }
    if (buffer->holds(end.address, end.bytes)) {
        if (end.bytes > most_bytes) {
            fail_unsupported("a copy or a fill of over 1 GiB", end.site);
        }
        return true;
    }
    // On a GPU, guard bands follow the task's buffers, so CUDA has no complaint about these.
    const std::size_t overrun = buffer->offset_of(end.address) + end.bytes - buffer->bytes;
    if (!buffer->belongs_to_caller || buffer->is_freed || overrun > attachment.guard_bytes) {
        return false;
    }
    const std::string text = fmt::format("{{0}}: a copy or a fill {} {} bytes past the end of {}.",
                                         end.writes() ? "writes" : "reads", overrun, buffer->name);
    if (end.writes()) {
        fail("invalid_access", text, end.site);
    }
    report("copy_overrun", text, end.site);
    return true;
}

void mark_written(const void* address, std::size_t bytes) {
    if (Buffer* buffer = buffer_near(address)) {
        buffer->mark_written(address, bytes);
    }
}

bool is_left_unwritten(const void* address) {
    const Buffer* buffer = buffer_near(address);
    return skips_kernels() && buffer != nullptr && !buffer->is_host_visible();
}

cudaError_t move_bytes(void* to, const void* from, std::size_t bytes) {
    require_no_capture("a copy outside the stream");
    if (is_left_unwritten(to)) {
        return cudaSuccess;
    }
    if (const Buffer* source = buffer_near(from)) {
        before_host_reads(*source);
    }
    std::memmove(to, from, bytes);
    mark_written(to, bytes);
    return cudaSuccess;
}

Side source_side(cudaMemcpyKind kind) {
    return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice ? Side::device
                                                                              : Side::any;
}

Side target_side(cudaMemcpyKind kind) {
    return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice ? Side::device
                                                                              : Side::any;
}

Buffer* symbol_at(const void* symbol) {
    Buffer* buffer = buffer_near(symbol);
    return buffer != nullptr && buffer->start == symbol && buffer->name != nullptr &&
                   !buffer->belongs_to_caller
               ? buffer
               : nullptr;
}

cudaError_t check_symbol(const void* symbol, std::size_t offset, std::size_t bytes) {
    const Buffer* buffer = symbol_at(symbol);
    if (buffer == nullptr) {
        // The rewriter leaves variable templates and function pointers among the host's variables.
        if (is_static_variable(symbol)) {
            fail_unsupported("a copy to or from this variable, which it does not recognise as "
                             "__device__ or __constant__",
                             nullptr);
        }
        return noted(cudaErrorInvalidSymbol);
    }
    return noted(buffer->holds(buffer->start + offset, bytes) ? cudaSuccess
                                                              : cudaErrorInvalidValue);
}

} // namespace
} // namespace espgrade::emulator

using namespace espgrade::emulator;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const std::scoped_lock lock(runtime_mutex);
    if (bytes == 0) {
        return cudaSuccess;
    }
    return is_usable({to, bytes, Use::write, nullptr}, target_side(kind)) &&
                   is_usable({from, bytes, Use::read, nullptr}, source_side(kind))
               ? move_bytes(to, from, bytes)
               : noted(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return in_stream(stream, [=] { return cudaMemcpy(to, from, bytes, kind); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    // A card's runtime blames the pitch only if there are several rows.
    const cudaError_t refusal = height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    cudaError_t error = noted(width > std::min(to_pitch, from_pitch) ? refusal : cudaSuccess);
    for (std::size_t row = 0; row < height && error == cudaSuccess; ++row) {
        error = cudaMemcpy(static_cast<char*>(to) + row * to_pitch,
                           static_cast<const char*>(from) + row * from_pitch, width, kind);
    }
    return error;
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    const std::scoped_lock lock(runtime_mutex);
    if (const cudaError_t error = check_symbol(symbol, offset, bytes);
        error != cudaSuccess || bytes == 0) {
        return error;
    }
    if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost) {
        return noted(cudaErrorInvalidMemcpyDirection);
    }
    return is_usable({from, bytes, Use::read, nullptr}, source_side(kind))
               ? move_bytes(symbol_at(symbol)->start + offset, from, bytes)
               : noted(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    const std::scoped_lock lock(runtime_mutex);
    if (const cudaError_t error = check_symbol(symbol, offset, bytes);
        error != cudaSuccess || bytes == 0) {
        return error;
    }
    if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice) {
        return noted(cudaErrorInvalidMemcpyDirection);
    }
    return is_usable({to, bytes, Use::write, nullptr}, target_side(kind))
               ? move_bytes(to, symbol_at(symbol)->start + offset, bytes)
               : noted(cudaErrorInvalidValue);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    const cudaError_t error = check_symbol(symbol, 0, 0);
    if (error == cudaSuccess) {
        symbol_at(symbol)->address_was_taken = true;
        *address = symbol_at(symbol)->start;
    }
    return error;
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    const cudaError_t error = check_symbol(symbol, 0, 0);
    if (error == cudaSuccess) {
        *bytes = symbol_at(symbol)->bytes;
    }
    return error;
}

cudaError_t cudaMemset(void* address, int value, size_t bytes) {
    const std::scoped_lock lock(runtime_mutex);
    if (bytes == 0) {
        return cudaSuccess;
    }
    if (!is_usable({address, bytes, Use::write, ESPGRADE_CALLER}, Side::device)) {
        return noted(cudaErrorInvalidValue);
    }
    require_no_capture("a fill outside the stream");
    if (!is_left_unwritten(address)) {
        std::memset(address, value, bytes);
        mark_written(address, bytes);
    }
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* address, int value, size_t bytes, cudaStream_t stream) {
    return in_stream(stream, [=] { return cudaMemset(address, value, bytes); });
}
