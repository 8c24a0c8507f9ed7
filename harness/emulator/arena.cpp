#include "harness/emulator/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <deque>

namespace espgrade::emulator {
namespace {

constexpr std::size_t granule = std::size_t{1} << 20;
constexpr std::size_t granule_count = std::size_t{1} << 17;
constexpr std::size_t gap = granule / 2;
/// Larger buffers are checked for their bounds alone.
constexpr std::size_t most_tracked_bytes = std::size_t{32} << 20;

std::byte* const arena =
    static_cast<std::byte*>(mmap(nullptr, granule* granule_count, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
std::array<Buffer*, granule_count> owners{};
std::size_t next_granule = 0;
std::size_t bytes_in_use = 0;

std::size_t granules_for(std::size_t bytes) { return (bytes + 2 * gap + granule - 1) / granule; }

} // namespace

void Buffer::mark_written(const void* address, std::size_t size) {
    const std::size_t end = std::min(words.size(), (offset_of(address) + size + 3) / 4);
    for (std::size_t i = offset_of(address) / 4; i < end; ++i) {
        words[i] = {before_all_launches};
    }
}

Buffer* allocate(std::size_t bytes, Space space, Owner owner) {
    if (bytes > device_bytes - bytes_in_use) {
        return nullptr;
    }
    const std::size_t count = granules_for(bytes);
    std::byte* const first = arena + next_granule * granule;
    if (arena == MAP_FAILED || next_granule + count > granule_count ||
        mprotect(first, count * granule, PROT_READ | PROT_WRITE) != 0) {
        fail_unsupported("this many allocations on this machine", nullptr);
    }
    static std::deque<Buffer> buffers;
    Buffer& buffer = buffers.emplace_back(Buffer{first + gap, bytes, space});
    std::fill_n(owners.begin() + static_cast<std::ptrdiff_t>(next_granule), count, &buffer);
    next_granule += count;
    bytes_in_use += bytes;
    if ((space == Space::global || space == Space::variable) && bytes <= most_tracked_bytes &&
        emulation != Emulation::without_kernels) {
        buffer.words.resize((bytes + 3) / 4);
    }
    buffer.belongs_to_caller = owner == Owner::caller;
    if (space == Space::global && owner == Owner::submission &&
        emulation != Emulation::without_kernels) {
        std::memset(buffer.start, filling_byte(new_memory), std::min(bytes, most_filled_bytes));
    }
    return &buffer;
}

void release(Buffer& buffer) {
    madvise(buffer.start - gap, granules_for(buffer.bytes) * granule, MADV_DONTNEED);
    bytes_in_use -= buffer.bytes;
    buffer.is_freed = true;
    buffer.words = std::vector<GlobalWord>();
}

std::size_t allocated_bytes() { return bytes_in_use; }

Buffer* buffer_near(const void* address) {
    const std::size_t index =
        (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(arena)) /
        granule;
    return index < granule_count ? owners[index] : nullptr;
}

} // namespace espgrade::emulator
