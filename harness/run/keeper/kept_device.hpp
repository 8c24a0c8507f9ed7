#pragma once

#include "harness/run/keeper/protocol.hpp"

#include <memory>
#include <span>

namespace espgrade {

/// The memory and the clock that the keeper works with: a card's, or the host's.
class TimingDevice {
public:
    TimingDevice() = default;
    TimingDevice(const TimingDevice&) = delete;
    TimingDevice& operator=(const TimingDevice&) = delete;
    virtual ~TimingDevice() = default;

    /// Of a card. The harness knows the host's by itself.
    [[nodiscard]] virtual std::size_t free_bytes() const { return 0; }
    /// It lasts as long as the keeper.
    virtual std::byte* allocate(std::size_t bytes) = 0;
    virtual void store(std::byte* to, std::span<const std::byte> from) = 0;
    /// Replaces the last one.
    virtual SharedArena new_arena(std::size_t bytes) = 0;
    virtual void fetch(std::size_t offset, std::span<std::byte> to) = 0;

    /// Where `lists` have to point for time_burst(), once they lie in `staged`.
    virtual const MemoryRange* place_stretches(std::span<const MemoryRange> staged) = 0;
    /// Fills the arena, signals "go", waits for "done", and checks what the worker has left.
    virtual BurstReading time_burst(const BurstLists& lists, std::uint64_t seed) = 0;
};

std::unique_ptr<TimingDevice> kept_host(BurstSignals& signals);
/// `kernels` is the path of kernels.cu, compiled. Throws a DriverError, as do its methods.
std::unique_ptr<TimingDevice> kept_card(const char* driver_library, const char* kernels,
                                        std::span<std::byte> staging, BurstSignals& signals);

} // namespace espgrade
