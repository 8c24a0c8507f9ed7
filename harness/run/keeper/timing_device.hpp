#pragma once

#include "harness/run/keeper/protocol.hpp"

#include <memory>
#include <span>

namespace espgrade {

/// The memory and the clock that the keeper works with: a card's, or the host's.
class TimingDevice {
public:
    virtual ~TimingDevice() = default;

    /// A card's free memory. The harness finds the host's by itself.
    [[nodiscard]] virtual std::size_t free_bytes() const { return 0; }
    /// Returns private memory, which lasts as long as the keeper.
    virtual std::byte* allocate(std::size_t bytes) = 0;
    virtual void store(std::byte* to, std::span<const std::byte> from) = 0;
    /// Frees the previous arena, and makes one of at least `bytes`. `on_host` is usually not open.
    virtual SharedArena new_arena(std::size_t bytes, bool wants_mirror,
                                  const Descriptor& on_host) = 0;
    [[nodiscard]] virtual const Arena& arena() const = 0;
    virtual void fetch(const std::byte* from, std::span<std::byte> to) = 0;

    /// Makes the ranges readable by the device, and returns their address there.
    virtual const MemoryRange* place_ranges(std::span<const MemoryRange> staged) = 0;
    /// Fills the arena, signals "go", waits for "done", and checks what the worker has left.
    virtual BurstReading time_burst(const BurstLists& lists, std::uint64_t seed,
                                    Filling filling) = 0;
};

std::unique_ptr<TimingDevice> host_device(BurstSignals& signals);
/// `kernels` is the path of the compiled kernels.cu. This function and the device's methods throw a
/// DriverError.
std::unique_ptr<TimingDevice> card_device(const char* driver_library, const char* kernels,
                                          std::span<std::byte> staging, BurstSignals& signals);

} // namespace espgrade
