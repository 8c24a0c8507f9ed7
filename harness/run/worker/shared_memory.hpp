// Memory that several processes map, by a descriptor: the host's, or the card's.
#pragma once

#include "harness/run/worker/driver.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <span>
#include <system_error>

namespace espgrade {

/// Maps the whole file. All pages are mapped at once, so that no timed call meets a page fault.
inline std::span<std::byte> map_shared_file(int descriptor) {
    struct stat status{};
    fstat(descriptor, &status);
    const auto size = static_cast<std::size_t>(status.st_size);
    void* start =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor, 0);
    if (start == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "mmap");
    }
    return {static_cast<std::byte*>(start), size};
}

/// CUDA's CUmemGenericAllocationHandle.
using CardAllocation = std::uint64_t;
/// CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR.
constexpr int shared_by_descriptor = 1;

/// CUmemLocation, for the first visible card.
struct CardLocation {
    int type = 1;
    int id = 0;
};

/// Maps the allocation for reading and writing. The mapping then keeps it alive.
inline std::byte* map_card_allocation(const Driver& driver, CardAllocation allocation,
                                      std::size_t bytes) {
    const struct {
        CardLocation location;
        int read_and_write = 3;
    } access;
    constexpr std::size_t zero = 0;
    std::byte* start = nullptr;
    driver.call("cuMemAddressReserve", &start, bytes, zero, zero, zero);
    driver.call("cuMemMap", start, bytes, zero, allocation, zero);
    driver.call("cuMemSetAccess", start, bytes, &access, std::size_t{1});
    driver.call("cuMemRelease", allocation);
    return start;
}

} // namespace espgrade
