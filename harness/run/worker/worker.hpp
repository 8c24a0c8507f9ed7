// The parts of the worker program. run_worker.cpp puts them together.
#pragma once

#include "harness/run/worker/burst_signals.hpp"
#include "harness/run/worker/shared_memory.hpp"
#include <fcntl.h>

#include <algorithm>
#include <memory>

namespace espgrade {

// The address of each of a call's buffers.

using Addresses = std::array<void*, most_call_buffers>;

/// The buffers that a submission is called with. This base class serves the CPU track, where the
/// submission works in the shared region itself and nothing has to be moved. Devices override it.
class Buffers {
public:
    explicit Buffers(std::span<std::byte> region) : region_(region) {}
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;
    virtual ~Buffers() = default;

    /// Maps the keeper's arena, which takes the place of the region.
    virtual void attach_arena(int descriptor, std::size_t /*bytes*/) {
        region_ = map_shared_file(descriptor);
    }
    /// Maps a second arena of the same layout, for a GPU task's buffers in the host's memory.
    void attach_host_arena(int descriptor) { region_ = map_shared_file(descriptor); }

    /// Builds the code that the device runs, if the module does not hold it.
    virtual void load(const char* /*module*/) {}
    [[nodiscard]] virtual OpenClHandles handles() const { return {}; }

    virtual void prepare_burst(const Request& /*request*/) {}
    /// Returns the buffers in one slot of the keeper's arena, for a call of a burst.
    [[nodiscard]] Addresses slot(std::size_t number, const Layout& layout) const;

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

    /// Of the device's memory. Only CUDA needs to know.
    [[nodiscard]] virtual std::size_t free_bytes() const { return 0; }

    /// The buffers that prepare() has placed.
    [[nodiscard]] const Addresses& addresses() const { return addresses_; }

protected:
    /// Whether the submission works on this buffer in the region itself.
    [[nodiscard]] virtual bool lies_in_region(const PlacedBuffer& /*placed*/) const { return true; }

    // A device overrides these. `address` is the buffer's own, and `offset` is in the region or
    // arena.
    [[nodiscard]] virtual void* device_buffer(std::size_t /*offset*/, std::size_t /*bytes*/) const {
        return nullptr;
    }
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

/// The worker's arguments, which run_worker.cpp describes.
struct CommandLine {
    std::span<char*> words;

    [[nodiscard]] bool has(std::string_view word) const {
        return std::ranges::find(words, word) != words.end();
    }
    [[nodiscard]] const char* driver() const { return words[2]; }
    [[nodiscard]] const char* module() const { return words[3]; }
    [[nodiscard]] const char* keeper_kernels() const { return words.back(); }
    [[nodiscard]] DeviceLayout layout() const {
        // A sanitizer has to know where each buffer ends.
        return has("exact") || has("sanitized") ? DeviceLayout::exact
               : has("host")                    ? DeviceLayout::in_region
                                                : DeviceLayout::guarded;
    }
};

/// `signals` is null unless the keeper times the calls.
std::unique_ptr<Buffers> cuda_buffers(const CommandLine& command, BurstSignals* signals);
std::unique_ptr<Buffers> opencl_buffers(const CommandLine& command);
/// For a module of the CPU track that is built with AddressSanitizer. Throws if the sanitizer's
/// library is not loaded.
std::unique_ptr<Buffers> poisoned_buffers();

struct SolutionCode {
    EntryPoint* entry = nullptr;
    SetUp* set_up = nullptr; ///< Null if the task has no set-up function.
    /// Runs just before a burst, while the inputs are written. Only Python has one.
    void (*rehearse)(const CallArguments& arguments) = nullptr;
};

/// Brings a solution into the worker. There is one for compiled libraries, and one for Python.
class Loader {
public:
    virtual ~Loader() = default;

    /// The device is open, but the module may not be there yet. No student code may run in this.
    virtual void prepare() {}
    /// Whether the solution has to be allowed to start other programs.
    [[nodiscard]] virtual bool starts_compilers() const { return false; }
    virtual SolutionCode load(const char* module, Buffers& buffers) = 0;
};

[[noreturn]] void run_worker(const CommandLine& command, Loader& loader);

/// Makes calls until the harness closes the channel.
void serve_calls(const CommandLine& command, SolutionCode code, Buffers& buffers,
                 BurstSignals* signals, std::size_t most_managed_bytes);

inline void silence(int descriptor) { dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), descriptor); }

/// On a fatal signal, tells the harness where in `module` it came from, and whether the host had
/// touched the device's memory. The signal then ends the process as it would have.
void report_crashes(const Buffers& buffers, const char* module);

/// The two innermost places in the submission's module that have led to the caller, for a Report.
std::array<std::uint64_t, 2> calling_places_in_module();

/// Prints the first visible GPU's properties, one "key value" a line. Throws a DriverError.
void describe_gpu(const char* driver_library);

} // namespace espgrade
