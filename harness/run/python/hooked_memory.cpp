// The libraries' allocations, which are treated as those of C++ are. Calls that are not timed get
// their new memory filled with rubbish. Timed calls get the blocks that earlier calls have freed;
// worker/habits.hpp says why.
#include "harness/run/python/driver_hooks.hpp"

#include <map>
#include <mutex>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
namespace espgrade::python {
namespace {

std::mutex blocks_mutex;
std::map<void*, std::size_t> blocks_in_use;
std::multimap<std::size_t, void*> kept_blocks;
std::map<void*, std::size_t> managed_blocks;

int allocate(void** address, std::size_t bytes) {
    if (const auto kept = kept_blocks.extract(bytes)) {
        *address = kept.mapped();
        return 0;
    }
    int error = call_real("cuMemAlloc_v2", address, bytes);
    while (error == driver_out_of_memory && !kept_blocks.empty()) {
        call_real("cuMemFree_v2", kept_blocks.extract(kept_blocks.begin()).mapped());
        error = call_real("cuMemAlloc_v2", address, bytes);
    }
    return error;
}

/// It uses a stream of its own, which neither waits for the submission's work nor disturbs a
/// capture.
void fill_new_memory(void* address, std::size_t bytes) {
    constexpr unsigned non_blocking = 1;
    static void* stream = nullptr;
    if (stream == nullptr) {
        call_real("cuStreamCreate", &stream, non_blocking);
    }
    call_real("cuMemsetD8Async", address, filling_byte(options.new_memory),
              std::min(bytes, most_filled_bytes), stream);
    call_real("cuStreamSynchronize", stream);
}

} // namespace

ESPGRADE_EXPORT int cuMemAlloc_v2(void** address, std::size_t bytes) {
    const std::int64_t start = nanoseconds_now();
    std::unique_lock lock(blocks_mutex);
    ++record.allocations;
    const int error = allocate(address, bytes);
    if (error == 0) {
        blocks_in_use[*address] = bytes;
        if (options.new_memory != NewMemory::as_it_comes) {
            fill_new_memory(*address, bytes);
        }
    } else if (error == driver_out_of_memory) {
        send_finding(false, refused_memory_code, "", {});
    }
    lock.unlock();
    note_step("cudaMalloc", start);
    return error;
}

// Managed memory needs a limit. Unlike plain memory it can be oversubscribed, which may hang the
// card for everyone.
ESPGRADE_EXPORT int cuMemAllocManaged(void** address, std::size_t bytes, unsigned flags) {
    const std::scoped_lock lock(blocks_mutex);
    ++record.allocations;
    std::size_t left = options.managed_bytes;
    for (const auto& [block, taken] : managed_blocks) {
        left -= std::min(left, taken);
    }
    if (bytes > left) {
        ++record.managed_refusals;
        return driver_out_of_memory;
    }
    const int error = call_real(__func__, address, bytes, flags);
    if (error == 0) {
        managed_blocks[*address] = bytes;
    }
    return error;
}

ESPGRADE_EXPORT int cuMemFree_v2(void* address) {
    const std::scoped_lock lock(blocks_mutex);
    managed_blocks.erase(address);
    const auto block = blocks_in_use.extract(address);
    if (!block || !options.forgives_habits) {
        return call_real(__func__, address);
    }
    kept_blocks.emplace(block.mapped(), address);
    // Freeing waits for the device, and the program may count on that.
    return call_real("cuCtxSynchronize");
}

} // namespace espgrade::python
// NOLINTEND(readability-identifier-naming)
