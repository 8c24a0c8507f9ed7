// The parts of the worker program. main.cpp puts them together.
#pragma once

#include "harness/run/worker/burst_signals.hpp"
#include "harness/run/worker/driver.hpp"
#include "harness/run/worker/protocol.hpp"
#include <span>

namespace espgrade {

// The address of each of a call's buffers.

using Addresses = std::array<void*, most_call_buffers>;

/// Where the buffers lie if the layout starts at `start`.
Addresses addresses_in(std::byte* start, const Layout& layout);

/// The buffers that a submission is called with. This base class serves the CPU track, where the
/// submission works in the shared region itself and nothing has to be moved. Devices override it.
class Buffers {
public:
    explicit Buffers(std::span<std::byte> region) : region_(region) {}
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;
    virtual ~Buffers() = default;

    /// Builds the code that the device runs, if the module does not hold it.
    virtual void load(const char* /*module*/) {}
    [[nodiscard]] virtual OpenClHandles handles() const { return {}; }

    virtual void prepare_burst(const Request& /*request*/) {}
    /// Returns the buffers in one slot of the keeper's arena, for a call of a burst.
    [[nodiscard]] virtual Addresses slot(std::size_t number, const Layout& layout) const {
        return addresses_in(region_.data() + number * layout.slot_bytes(), layout);
    }
    /// Makes the device start on the work so far, in case its driver holds work back.
    virtual void submit() {}
    /// These record the device's own events around the work. The harness compares them with its
    /// clock, to learn that clock's overhead.
    virtual void record_start() {}
    virtual void record_end() {}
    [[nodiscard]] virtual double recorded_seconds() const { return 0; }
    /// Makes the device raise "done" when all work so far has ended, if it can.
    virtual void queue_done() {}

    /// These tell the emulator where a call starts and ends. Real devices ignore them.
    virtual void begin_call(const CallOptions& /*options*/) {}
    virtual void end_call() {}

    virtual void prepare(const Request& request);
    /// Returns when the device has done all its work.
    virtual void wait() {}

    // These three copy between the shared region and the device.
    virtual void upload_inputs(const Layout& layout);
    void download_outputs(const Layout& layout) const;
    /// Copies all that is not an output: the inputs, and the guard bands if the device has any.
    void download_surroundings(const Layout& layout) const;

    /// Whether the host would crash on `address` because it is the device's. For signal handlers.
    [[nodiscard]] virtual bool is_on_device(const void* /*address*/) const { return false; }

    /// The buffers that prepare() has placed.
    [[nodiscard]] const Addresses& addresses() const { return addresses_; }

protected:
    // A device overrides these. `address` is the buffer's own, and `offset` is in the region.
    virtual void upload_buffer(void* /*address*/, const PlacedBuffer& /*placed*/) const {}
    virtual void download_buffer(void* /*address*/, const PlacedBuffer& /*placed*/) const {}
    virtual void download_guard_band(std::size_t /*offset*/, std::size_t /*bytes*/) const {}

    std::span<std::byte> region_;
    Addresses addresses_{};
};

enum class DeviceLayout : std::uint8_t {
    in_region, ///< For OpenCL on the processor, where PoCL mishandles sub-buffers.
    guarded,   ///< One allocation, with guard bands.
    exact,     ///< An allocation each, so that a sanitizer or the emulator knows where they end.
};

class DeviceBuffers : public Buffers {
public:
    DeviceBuffers(std::span<std::byte> region, const char* driver, DeviceLayout layout);
    /// Maps the keeper's arena, whose descriptor comes in place of the region's. `kernels` is the
    /// path of the keeper's kernels.
    DeviceBuffers(std::size_t arena_bytes, const char* driver, std::string kernels,
                  BurstSignals& signals);

    [[nodiscard]] Addresses slot(std::size_t number, const Layout& layout) const override {
        return addresses_in(guarded_ + number * layout.slot_bytes(), layout);
    }
    void record_start() override;
    void record_end() override;
    [[nodiscard]] double recorded_seconds() const override;
    void queue_done() override;

    void begin_call(const CallOptions& options) override;
    void end_call() override;

    void prepare(const Request& request) override;
    void upload_inputs(const Layout& layout) override;
    void wait() override;

    [[nodiscard]] bool is_on_device(const void* address) const override;

    /// Makes wait() sleep. Under a sanitizer kernels are slow, and the driver would spin on a core
    /// that compilers need.
    void sleep_while_waiting();
    [[nodiscard]] std::size_t free_bytes() const { return driver_.free_bytes(); }

private:
    void make_events();
    void upload_buffer(void* address, const PlacedBuffer& placed) const override;
    void download_buffer(void* address, const PlacedBuffer& placed) const override;
    void download_guard_band(std::size_t offset, std::size_t bytes) const override;

    Driver driver_;
    void* context_ = nullptr;
    std::byte* guarded_ = nullptr;
    std::string kernels_;
    void* empty_kernel_ = nullptr;
    std::byte* done_ = nullptr; ///< The card's address of the "done" flag.
    void* all_work_ = nullptr;  ///< An event that follows all of the context's work.
    void* sleep_event_ = nullptr;
    void* start_event_ = nullptr;
    void* end_event_ = nullptr;
};

/// On a fatal signal, tells the harness where in `module` it came from, and whether the host had
/// touched the device's memory. The signal then ends the process as it would have.
void report_crashes(const Buffers& buffers, const char* module);

/// The two innermost places in the submission's module that have led to the caller, for a Report.
std::array<std::uint64_t, 2> calling_places_in_module();

/// Prints the first visible GPU's properties, one "key value" a line. Throws a DriverError.
void describe_gpu(const char* driver_library);

} // namespace espgrade
