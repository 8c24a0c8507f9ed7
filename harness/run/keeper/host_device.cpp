// The TimingDevice for the CPU track: the host's memory and the host's clock.
#include "harness/run/keeper/timing_device.hpp"
#include "harness/run/worker/shared_memory.hpp"
#include "harness/support/clock.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

namespace espgrade {
namespace {

std::span<const MemoryRange> ranges_of(const RangeList& list) { return {list.ranges, list.count}; }

class HostDevice : public TimingDevice {
public:
    explicit HostDevice(BurstSignals& signals) : signals_(signals) {}

    std::byte* allocate(std::size_t bytes) override {
        return static_cast<std::byte*>(operator new(bytes));
    }

    void store(std::byte* to, std::span<const std::byte> from) override {
        std::memcpy(to, from.data(), from.size());
    }

    SharedArena new_arena(std::size_t bytes) override {
        munmap(arena_.data(), arena_.size());
        // The size is sealed, so the worker cannot shrink the file and crash the keeper.
        Descriptor file(memfd_create("espgrade", MFD_ALLOW_SEALING));
        if (!file || ftruncate(file.get(), static_cast<off_t>(bytes)) != 0 ||
            fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
            throw std::system_error(errno, std::generic_category(), "shared memory");
        }
        arena_ = map_shared_file(file.get());
        return {std::move(file), bytes};
    }

    void fetch(std::size_t offset, std::span<std::byte> to) override {
        std::ranges::copy(arena_.subspan(offset, to.size()), to.begin());
    }

    const MemoryRange* place_ranges(std::span<const MemoryRange> staged) override {
        return staged.data();
    }

    BurstReading time_burst(const BurstLists& lists, std::uint64_t seed) override {
        constexpr std::uint64_t spot_checks = 1024;
        fill_all(lists.blanks);
        // The worker's threads can read the inputs as they are written, so the clock starts first.
        const Clock::time_point start = Clock::now();
        fill_all(lists.inputs);
        signals_.go.raise();
        signals_.done.await(Wait::sleeping);
        BurstReading reading{Seconds(Clock::now() - start).count(), {}, signals_.returned};

        WrongElement& in_output = reading.wrong.in_output;
        for (std::uint64_t i = 0;
             i < spot_checks && lists.outputs.chunks > 0 && in_output.bytes == 0; ++i) {
            in_output = spot_check(arena_.data(), lists.outputs, seed, i);
        }
        check_all(lists.outputs, in_output);
        check_all(lists.surroundings, reading.wrong.elsewhere);
        return reading;
    }

private:
    void fill_all(const RangeList& list) const {
        for (const MemoryRange& range : ranges_of(list)) {
            fill(arena_.data(), range, {0, range.elements, 1});
        }
    }

    void check_all(const RangeList& list, WrongElement& wrong) const {
        for (const MemoryRange& range : ranges_of(list)) {
            if (wrong.bytes == 0) {
                wrong = find_wrong(arena_.data(), range, {0, range.elements, 1});
            }
        }
    }

    BurstSignals& signals_;
    std::span<std::byte> arena_;
};

} // namespace

std::unique_ptr<TimingDevice> host_device(BurstSignals& signals) {
    return std::make_unique<HostDevice>(signals);
}

} // namespace espgrade
