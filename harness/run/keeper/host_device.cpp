// The TimingDevice for the CPU track: the host's memory and the host's clock.
#include "harness/run/keeper/timing_device.hpp"
#include "harness/run/worker/shared_memory.hpp"
#include "harness/support/clock.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <vector>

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

    SharedArena new_arena(std::size_t bytes, bool wants_mirror,
                          const Descriptor& /*on_host*/) override {
        munmap(shared_.data(), shared_.size());
        // The size is sealed, so the worker cannot shrink the file and crash the keeper.
        Descriptor file(memfd_create("espgrade", MFD_ALLOW_SEALING));
        if (!file || ftruncate(file.get(), static_cast<off_t>(bytes)) != 0 ||
            fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
            throw std::system_error(errno, std::generic_category(), "shared memory");
        }
        shared_ = map_shared_file(file.get());
        mirror_.resize(wants_mirror ? bytes : 0);
        arena_ = {shared_.data(), shared_.data(), mirror_.data()};
        return {std::move(file), bytes};
    }

    [[nodiscard]] const Arena& arena() const override { return arena_; }

    void fetch(const std::byte* from, std::span<std::byte> to) override {
        std::memcpy(to.data(), from, to.size());
    }

    const MemoryRange* place_ranges(std::span<const MemoryRange> staged) override {
        return staged.data();
    }

    BurstReading time_burst(const BurstLists& lists, std::uint64_t seed, Filling filling) override {
        fill_all(lists.blanks);
        const Clock::time_point before_filling = Clock::now();
        fill_all(lists.inputs);
        const Clock::time_point start = filling == Filling::timed ? before_filling : Clock::now();
        signals_.go.raise();
        signals_.done.await(Wait::sleeping);
        BurstReading reading{Seconds(Clock::now() - start).count(), {}, signals_.returned};

        WrongElement& in_output = reading.wrong.in_output;
        for (unsigned i = 0; i < spot_count && lists.outputs.chunks > 0 && in_output.bytes == 0;
             ++i) {
            in_output = spot_check(arena_, pick_spot(lists.outputs, seed, i));
        }
        if (lists.mirrored.chunks > 0) {
            mirror_all(lists.mirrored, seed);
        }
        check_all(lists.outputs, in_output);
        check_all(lists.surroundings, reading.wrong.elsewhere);
        return reading;
    }

private:
    void fill_all(const RangeList& list) const {
        for (const MemoryRange& range : ranges_of(list)) {
            fill(arena_, range, {0, range.elements, 1});
        }
    }

    void mirror_all(const RangeList& list, std::uint64_t seed) const {
        std::array<std::uint32_t, spot_count> words{};
        for (unsigned i = 0; i < spot_count; ++i) {
            words[i] = read_spot(arena_, pick_spot(list, seed, i));
        }
        for (const MemoryRange& range : ranges_of(list)) {
            copy_to_mirror(arena_, range, {0, range.elements, 1});
        }
        for (unsigned i = 0; i < spot_count; ++i) {
            restore_spot(arena_, pick_spot(list, seed, i), words[i]);
        }
    }

    void check_all(const RangeList& list, WrongElement& wrong) const {
        for (const MemoryRange& range : ranges_of(list)) {
            if (wrong.bytes == 0) {
                wrong = find_wrong(arena_, range, {0, range.elements, 1});
            }
        }
    }

    BurstSignals& signals_;
    std::span<std::byte> shared_;
    std::vector<std::byte> mirror_;
    Arena arena_;
};

} // namespace

std::unique_ptr<TimingDevice> host_device(BurstSignals& signals) {
    return std::make_unique<HostDevice>(signals);
}

} // namespace espgrade
