// The submission's allocations. Calls that are not timed get their new memory filled with rubbish.
// Timed calls get the blocks that earlier calls have freed; habits.hpp says why.
#include "harness/run/worker/cuda_entry/wrapping.hpp"

#include <algorithm>
#include <mutex>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's and ld's names.
extern "C" [[gnu::weak]] int cudaDeviceGetDefaultMemPool(void** pool, int device);
extern "C" [[gnu::weak]] int cudaMemPoolSetAttribute(void* pool, int attribute, void* value);
ESPGRADE_REAL(cudaFree, void* address)
ESPGRADE_REAL(cudaFreeHost, void* address)

using namespace espgrade::cuda_entry;

namespace {

struct ManagedBlock {
    void* address;
    size_t bytes;
};
std::array<ManagedBlock, 4096> managed_blocks{};
size_t managed_bytes = 0;

/// The emulator fills its memory itself, and so still knows what the submission has written.
bool fills_new_memory() {
    return options.new_memory != espgrade::NewMemory::as_it_comes && espgradeMarkFreed == nullptr;
}

void fill_in_stream(void* address, size_t bytes, void* stream) {
    if (fills_new_memory() && bytes > 0) {
        __real_cudaMemsetAsync(address, filling_byte(options.new_memory),
                               std::min(bytes, espgrade::most_filled_bytes), stream);
    }
}

/// Fills new memory in a stream of its own, which neither waits for the submission's work nor
/// disturbs a capture.
void fill_now(void* address, size_t bytes) {
    if (fills_new_memory()) {
        static void* stream = nullptr;
        if (stream == nullptr) {
            __real_cudaStreamCreateWithFlags(&stream, non_blocking);
        }
        fill_in_stream(address, bytes, stream);
        __real_cudaStreamSynchronize(stream);
    }
}

/// The student's function may free a buffer that it replaces, but the harness still needs that
/// memory. So the buffer is only marked as freed, and overwritten to expose code that goes on using
/// it. Returns false for any other address.
bool pretend_to_free(void* address) {
    for (size_t i = 0; i < given.buffers.size(); ++i) {
        if (given.is_replaceable[i] && address == given.buffers[i]) {
            is_given_buffer_freed[i] = true;
            if (espgradeMarkFreed != nullptr) {
                espgradeMarkFreed(address, true);
            } else if (fills_new_memory()) {
                __real_cudaDeviceSynchronize();
                fill_now(address, given.bytes[i]);
            }
            return true;
        }
    }
    return false;
}

/// In timed calls, the worker has pinned the task's buffers in the host's memory.
bool is_pinned_already(const void* address) {
    for (size_t i = 0; i < given.buffers.size() && habits.is_allowed(); ++i) {
        if (given.is_on_host[i] && reinterpret_cast<std::uintptr_t>(address) -
                                           reinterpret_cast<std::uintptr_t>(given.buffers[i]) <
                                       given.bytes[i]) {
            return true;
        }
    }
    return false;
}

/// What an allocation has asked for. A freed block serves only the very same request.
struct BlockRequest {
    bool is_on_host = false;
    size_t bytes = 0;
    size_t rows = 0; ///< Of pitched memory, whose rows have `bytes` each.
    unsigned flags = 0;

    bool operator==(const BlockRequest&) const = default;
};

struct Block {
    BlockRequest request;
    void* address = nullptr;
    size_t pitch = 0;
    bool is_free = false;
};

/// The blocks of timed calls. Any further ones are allocated and freed as the program says.
std::array<Block, 256> blocks{};
SpinLock blocks_lock;

/// Returns false if there were none.
bool release_free_blocks() {
    bool has_released = false;
    for (Block& block : blocks) {
        if (block.is_free) {
            (block.request.is_on_host ? __real_cudaFreeHost : __real_cudaFree)(block.address);
            block = {};
            has_released = true;
        }
    }
    return has_released;
}

/// `allocate` is the runtime's call, which sets `*address`, and `*pitch` unless that is null.
template <class Allocate>
int take_block(const BlockRequest& request, void** address, size_t* pitch, Allocate allocate) {
    ++record.allocations;
    if (!habits.is_allowed() || address == nullptr) {
        return in_driver(allocate);
    }
    const std::scoped_lock lock(blocks_lock);
    auto* kept = std::ranges::find_if(
        blocks, [&](const Block& block) { return block.is_free && block.request == request; });
    if (kept != blocks.end() && habits.are_forgiven()) {
        kept->is_free = false;
        *address = kept->address;
        if (pitch != nullptr) {
            *pitch = kept->pitch;
        }
        return 0;
    }
    int error = in_driver(allocate);
    if (error == out_of_memory && release_free_blocks()) {
        cudaGetLastError();
        error = in_driver(allocate);
    }
    auto* unused = std::ranges::find(blocks, nullptr, &Block::address);
    if (error == 0 && unused != blocks.end()) {
        *unused = {request, *address, pitch != nullptr ? *pitch : 0};
    }
    return error;
}

/// Returns false if the runtime has to free this address.
bool keep_block(void* address, bool is_on_host) {
    const std::scoped_lock lock(blocks_lock);
    auto* block = std::ranges::find(blocks, address, &Block::address);
    if (address == nullptr || block == blocks.end() || block->request.is_on_host != is_on_host) {
        return false;
    }
    // Freeing waits for the device, and the program may count on that.
    wait_for_device();
    block->is_free = true;
    return true;
}

/// The runtime's own pool gives its memory back at every wait, unless it is told otherwise.
void keep_stream_ordered_memory() {
    constexpr int release_threshold = 4;
    static void* pool = nullptr;
    if (habits.is_allowed() && pool == nullptr && cudaDeviceGetDefaultMemPool(&pool, 0) == 0) {
        std::uint64_t never = UINT64_MAX;
        cudaMemPoolSetAttribute(pool, release_threshold, &never);
    }
}

} // namespace

// Each of these names its own failure, since take_block() may call the runtime twice or not at all.
#define ESPGRADE_TAKE_BLOCK(name, request, address, pitch, ...)                                    \
    report_if_out_of_memory(record_result(                                                         \
        take_block(request, address, pitch, [&] { return __real_##name(address, __VA_ARGS__); }),  \
        #name, __builtin_return_address(0)))

ESPGRADE_WRAP(cudaMalloc, void** address, size_t bytes) {
    const BlockRequest request{.bytes = bytes};
    const int error = ESPGRADE_TAKE_BLOCK(cudaMalloc, request, address, nullptr, bytes);
    if (error == 0) {
        fill_now(*address, bytes);
    }
    return error;
}

ESPGRADE_WRAP(cudaMallocPitch, void** address, size_t* pitch, size_t width, size_t height) {
    const BlockRequest request{.bytes = width, .rows = height};
    const int error =
        ESPGRADE_TAKE_BLOCK(cudaMallocPitch, request, address, pitch, pitch, width, height);
    if (error == 0) {
        fill_now(*address, *pitch * height);
    }
    return error;
}

ESPGRADE_WRAP(cudaMallocHost, void** address, size_t bytes) {
    note_host_access();
    const BlockRequest request{.is_on_host = true, .bytes = bytes};
    return ESPGRADE_TAKE_BLOCK(cudaMallocHost, request, address, nullptr, bytes);
}

ESPGRADE_WRAP(cudaHostAlloc, void** address, size_t bytes, unsigned flags) {
    note_host_access();
    const BlockRequest request{.is_on_host = true, .bytes = bytes, .flags = flags};
    return ESPGRADE_TAKE_BLOCK(cudaHostAlloc, request, address, nullptr, bytes, flags);
}

ESPGRADE_WRAP(cudaHostRegister, void* address, size_t bytes, unsigned flags) {
    note_host_access();
    return is_pinned_already(address) ? 0 : ESPGRADE_CALL(cudaHostRegister, address, bytes, flags);
}

ESPGRADE_WRAP(cudaHostUnregister, void* address) {
    return is_pinned_already(address) ? 0 : ESPGRADE_CALL(cudaHostUnregister, address);
}

ESPGRADE_WRAP(cudaFreeHost, void* address) {
    return keep_block(address, true) ? 0 : ESPGRADE_CALL(cudaFreeHost, address);
}

ESPGRADE_WRAP(cudaMallocAsync, void** address, size_t bytes, void* stream) {
    ++record.allocations;
    keep_stream_ordered_memory();
    const int error =
        report_if_out_of_memory(ESPGRADE_CALL(cudaMallocAsync, address, bytes, stream));
    if (error == 0) {
        fill_in_stream(*address, bytes, stream);
    }
    return error;
}

ESPGRADE_WRAP(cudaFreeAsync, void* address, void* stream) {
    return pretend_to_free(address) || keep_block(address, false)
               ? 0
               : ESPGRADE_CALL(cudaFreeAsync, address, stream);
}

// Managed memory needs a limit. Unlike plain memory it can be oversubscribed, which may hang the
// card for everyone.
ESPGRADE_WRAP(cudaMallocManaged, void** address, size_t bytes, unsigned flags) {
    ++record.allocations;
    note_host_access();
    if (bytes > options.managed_bytes - std::min(managed_bytes, options.managed_bytes)) {
        ++record.managed_refusals;
        return out_of_memory;
    }
    const int error =
        report_if_out_of_memory(ESPGRADE_CALL(cudaMallocManaged, address, bytes, flags));
    if (error == 0) {
        managed_bytes += bytes;
        auto* slot = std::ranges::find(managed_blocks, nullptr, &ManagedBlock::address);
        if (slot != managed_blocks.end()) {
            *slot = {*address, bytes};
        }
    }
    return error;
}

ESPGRADE_WRAP(cudaFree, void* address) {
    if (pretend_to_free(address) || keep_block(address, false)) {
        return 0;
    }
    auto* slot = std::ranges::find(managed_blocks, address, &ManagedBlock::address);
    if (slot != managed_blocks.end()) {
        managed_bytes -= slot->bytes;
        *slot = {};
    }
    return ESPGRADE_CALL(cudaFree, address);
}

ESPGRADE_WRAP(__cudaRegisterManagedVar, void** binary, void** host, char* device, const char* name,
              int is_extern, size_t bytes, int is_constant, int is_global) {
    note_host_access();
    return __real___cudaRegisterManagedVar(binary, host, device, name, is_extern, bytes,
                                           is_constant, is_global);
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
