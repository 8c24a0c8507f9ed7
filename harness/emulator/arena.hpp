// All of the emulated device's memory. Every buffer lies alone between wide gaps, and no address is
// used twice, so an address tells which buffer was meant, even if it misses it.
#pragma once

#include "harness/emulator/findings.hpp"
#include "harness/emulator/include/espgrade/machine.h"
#include "harness/emulator/ordering.hpp"

#include <cstddef>
#include <vector>

namespace espgrade::emulator {

using __espgrade::Bits;
using __espgrade::Space;

inline double volume(dim3 extent) { return 1.0 * extent.x * extent.y * extent.z; }

/// What is known of one word of global memory.
struct GlobalWord {
    Stamp write;
    std::uint32_t before = 0; ///< What threads see that are not ordered after the write.
};

struct SharedUse {
    Stamp stamp;
    Site site = nullptr;
    /// What a read saw, or what a write stored. The latest write's value is in the memory itself.
    std::uint32_t value = 0;
    bool is_atomic = false;
};

/// What is known of one word, or one byte, of shared memory.
struct SharedCell {
    SharedUse write;
    SharedUse first_write; ///< Since the last barrier, if another write has followed it.
    SharedUse first_read;  ///< Since the last barrier.
    SharedUse last_read;
};

struct Buffer {
    std::byte* start = nullptr;
    std::size_t bytes = 0;
    Space space = Space::global;
    const char* name = nullptr; ///< A variable's.
    bool is_freed = false;
    bool belongs_to_caller = false; ///< One of the task's buffers.
    bool address_was_taken = false; ///< By cudaGetSymbolAddress.
    std::uint32_t last_launch = 0;  ///< The start of the last launch that used it.
    std::vector<GlobalWord> words;
    std::vector<SharedCell> cells;
    std::size_t cell_bytes = 4;

    [[nodiscard]] std::size_t offset_of(const void* address) const {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
    }
    [[nodiscard]] bool holds(const void* address, std::size_t size) const {
        return !is_freed && offset_of(address) <= bytes && size <= bytes - offset_of(address);
    }
    [[nodiscard]] bool is_symbol() const {
        return space == Space::constant || space == Space::variable;
    }
    [[nodiscard]] bool is_host_visible() const {
        return space == Space::managed || space == Space::pinned || space == Space::pageable;
    }
    /// For writes that are over before any kernel starts.
    void mark_written(const void* address, std::size_t size);
};

constexpr std::size_t device_bytes = std::size_t{16} << 30;

enum class Owner : std::uint8_t { submission, caller };

/// Null if the device is full.
Buffer* allocate(std::size_t bytes, Space space, Owner owner = Owner::submission);
void release(Buffer& buffer);
std::size_t allocated_bytes();

/// The buffer that `address` lies in or beside. Null for the host's memory.
Buffer* buffer_near(const void* address);

} // namespace espgrade::emulator
