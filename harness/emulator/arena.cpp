#include "harness/emulator/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>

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

/// CUDA hands out small buffers from one pool, first fit, and does not clear them. This keeps what
/// such a pool would hold, so that code that counts on zeros fails here as it does on a GPU.
std::array<std::byte, 2 * granule> pool{};
std::map<std::size_t, const Buffer*> pool_users;

void take_from_pool(const Buffer& buffer) {
    constexpr std::size_t alignment = 512;
    std::size_t offset = 0;
    for (const auto& [start, user] : pool_users) {
        if (offset + buffer.bytes <= start) {
            break;
        }
        offset = start + (user->bytes + alignment - 1) / alignment * alignment;
    }
    if (buffer.bytes <= pool.size() / 2 && offset + buffer.bytes <= pool.size()) {
        pool_users[offset] = &buffer;
        std::memcpy(buffer.start, &pool[offset], buffer.bytes);
    }
}

void return_to_pool(const Buffer& buffer) {
    const auto found =
        std::ranges::find(pool_users, &buffer, [](const auto& user) { return user.second; });
    if (found != pool_users.end()) {
        std::memcpy(&pool[found->first], buffer.start, buffer.bytes);
        pool_users.erase(found);
    }
}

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
    if (space == Space::global && owner == Owner::submission) {
        take_from_pool(buffer);
    }
    return &buffer;
}

void release(Buffer& buffer) {
    return_to_pool(buffer);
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
