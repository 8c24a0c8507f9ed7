// The TimingDevice for a GPU. It launches the kernels of kernels.cu.
#include "harness/run/keeper/kernel_arguments.hpp"
#include "harness/run/keeper/timing_device.hpp"
#include "harness/run/worker/shared_memory.hpp"

namespace espgrade {
namespace {

/// CUDA's CUmemAllocationProp, set for memory on the card that can be shared by a file descriptor.
struct SharedAllocation {
    int pinned = 1;
    int handle_type = shared_by_descriptor;
    CardLocation location;
    std::array<std::uint64_t, 2> unused{};
};

class CardDevice : public TimingDevice {
public:
    CardDevice(const char* driver_library, const char* kernels, std::span<std::byte> staging,
               BurstSignals& signals)
        : driver_(driver_library), signals_(signals) {
        constexpr int multiprocessor_count = 16;
        constexpr int l2_cache_size = 38;
        // A cache does not evict strictly by age, so reading its size just once would leave some
        // old lines in it.
        constexpr std::size_t cache_fillings = 3;
        driver_.make_context();
        void* module = nullptr;
        driver_.call("cuModuleLoad", &module, kernels);
        driver_.call("cuModuleGetFunction", &blank_arena_, module, "blank_arena");
        driver_.call("cuModuleGetFunction", &open_burst_, module, "open_burst");
        driver_.call("cuModuleGetFunction", &close_burst_, module, "close_burst");
        driver_.call("cuModuleGetFunction", &restore_spots_, module, "restore_spots");
        driver_.call("cuMemHostRegister_v2", staging.data(), staging.size(), 0U);
        std::byte* const shown =
            driver_.map_to_card(std::as_writable_bytes(std::span(&signals, 1)));
        arguments_.go = reinterpret_cast<std::uint32_t*>(shown + offsetof(BurstSignals, go));
        arguments_.returned =
            reinterpret_cast<std::uint64_t*>(shown + offsetof(BurstSignals, returned));
        done_ = shown + offsetof(BurstSignals, done);
        arguments_.kept_returned =
            reinterpret_cast<std::uint64_t*>(driver_.allocate(sizeof signals.returned));
        arguments_.returned_count = most_burst_calls;
        arguments_.spot_words =
            reinterpret_cast<std::uint32_t*>(driver_.allocate(spot_count * sizeof(std::uint32_t)));
        constexpr unsigned without_a_time = 2;
        driver_.call("cuEventCreate", &opened_, without_a_time);
        blocks_ = static_cast<unsigned>(driver_.attribute(multiprocessor_count));

        const std::size_t filler_bytes = cache_fillings * driver_.attribute(l2_cache_size);
        std::byte* filler = driver_.allocate(filler_bytes);
        driver_.call("cuMemsetD32_v2", filler, 0U, filler_bytes / sizeof(unsigned));
        arguments_.cache_filler = filler;
        arguments_.cache_filler_bytes = filler_bytes;
        arguments_.readings =
            reinterpret_cast<CardReadings*>(driver_.allocate(sizeof(CardReadings)));
        ranges_ = driver_.allocate(staging.size());
    }

    [[nodiscard]] std::size_t free_bytes() const override { return driver_.free_bytes(); }

    std::byte* allocate(std::size_t bytes) override { return driver_.allocate(bytes); }

    void store(std::byte* to, std::span<const std::byte> from) override {
        driver_.call("cuMemcpyHtoD_v2", to, from.data(), from.size());
    }

    SharedArena new_arena(std::size_t bytes, bool wants_mirror,
                          const Descriptor& on_host) override {
        free_arena();
        Arena& arena = arguments_.arena;
        const SharedAllocation properties;
        std::size_t step = 0;
        driver_.call("cuMemGetAllocationGranularity", &step, &properties, 0);
        arena_bytes_ = (bytes + step - 1) / step * step;
        CardAllocation allocation = 0;
        int descriptor = -1;
        driver_.call("cuMemCreate", &allocation, arena_bytes_, &properties, 0ULL);
        driver_.call("cuMemExportToShareableHandle", &descriptor, allocation, shared_by_descriptor,
                     0ULL);
        arena.on_device = map_card_allocation(driver_, allocation, arena_bytes_);
        // The driver may hand back the last arena's memory, with a classmate's right answers.
        driver_.call("cuMemsetD32_v2", arena.on_device, 0U, arena_bytes_ / sizeof(unsigned));
        arena.mirror = wants_mirror ? driver_.allocate(bytes) : nullptr;
        if (on_host) {
            host_arena_ = map_shared_file(on_host.get());
            arena.on_host = driver_.map_to_card(host_arena_);
        }
        driver_.call("cuCtxSynchronize");
        return {Descriptor(descriptor), arena_bytes_};
    }

    [[nodiscard]] const Arena& arena() const override { return arguments_.arena; }

    void fetch(const std::byte* from, std::span<std::byte> to) override {
        driver_.call("cuMemcpyDtoH_v2", to.data(), from, to.size());
    }

    const MemoryRange* place_ranges(std::span<const MemoryRange> staged) override {
        store(ranges_, std::as_bytes(staged));
        return reinterpret_cast<const MemoryRange*>(ranges_);
    }

    BurstReading time_burst(const BurstLists& lists, std::uint64_t seed, Filling filling) override {
        constexpr unsigned until_any_bit_is_set = 2;
        CardReadings readings;
        arguments_.lists = lists;
        arguments_.seed = seed;
        driver_.call("cuMemcpyHtoD_v2", arguments_.readings, &readings, sizeof readings);
        launch(blank_arena_);
        launch(open_burst_);
        driver_.call("cuEventRecord", opened_, default_stream);
        // The card itself waits for "done". If the host launched close_burst only then, the launch
        // would take time that a cheat could use by signalling early.
        driver_.call("cuStreamWaitValue32_v2", default_stream, done_, ~0U, until_any_bit_is_set);
        launch(close_burst_);
        if (lists.mirrored.chunks > 0) {
            launch(restore_spots_);
        }

        // open_burst has raised "go" already, but cannot wake a worker that sleeps.
        driver_.call("cuEventSynchronize", opened_);
        signals_.go.raise();
        signals_.done.await(Wait::sleeping);
        driver_.call("cuMemcpyDtoH_v2", &readings, arguments_.readings, sizeof readings);

        // The worker is charged for all time from the first input to the last check, except while
        // the keeper's own kernels ran.
        const KernelTimes& opening = readings.opening;
        const KernelTimes& closing = readings.closing;
        const unsigned long long nanoseconds =
            (filling == Filling::timed ? opening.end - opening.start : opening.interrupted) +
            (closing.start - opening.end) + closing.interrupted;
        BurstReading reading{static_cast<double>(nanoseconds) * 1e-9, readings.wrong};
        driver_.call("cuMemcpyDtoH_v2", reading.returned.data(), arguments_.kept_returned,
                     sizeof reading.returned);
        return reading;
    }

private:
    void free_arena() {
        const Arena arena = std::exchange(arguments_.arena, {});
        if (arena.on_device != nullptr) {
            driver_.call("cuMemUnmap", arena.on_device, arena_bytes_);
            driver_.call("cuMemAddressFree", arena.on_device, arena_bytes_);
        }
        if (arena.mirror != nullptr) {
            driver_.call("cuMemFree_v2", arena.mirror);
        }
        if (arena.on_host != nullptr) {
            driver_.call("cuMemHostUnregister", host_arena_.data());
            munmap(host_arena_.data(), host_arena_.size());
            host_arena_ = {};
        }
    }

    void launch(void* function) {
        void* argument = &arguments_;
        void* const none = nullptr;
        driver_.call("cuLaunchKernel", function, blocks_, 1U, 1U, keeper_block_threads, 1U, 1U, 0U,
                     default_stream, &argument, none);
    }

    Driver driver_;
    BurstSignals& signals_;
    void* done_ = nullptr;   ///< The card's address of the "done" flag.
    void* opened_ = nullptr; ///< An event that follows open_burst.
    void* blank_arena_ = nullptr;
    void* open_burst_ = nullptr;
    void* close_burst_ = nullptr;
    void* restore_spots_ = nullptr;
    unsigned blocks_ = 0;
    KernelArguments arguments_{};
    std::size_t arena_bytes_ = 0;
    std::span<std::byte> host_arena_; ///< At the host's address.
    std::byte* ranges_ = nullptr;
};

} // namespace

std::unique_ptr<TimingDevice> card_device(const char* driver_library, const char* kernels,
                                          std::span<std::byte> staging, BurstSignals& signals) {
    return std::make_unique<CardDevice>(driver_library, kernels, staging, signals);
}

} // namespace espgrade
