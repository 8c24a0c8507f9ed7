#include "harness/run/worker/worker.hpp"

#include <link.h>
#include <utility>

namespace espgrade {

Addresses Buffers::slot(std::size_t number, const Layout& layout) const {
    Addresses addresses{};
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers[b];
        const std::size_t offset = number * layout.slot_bytes() + placed.offset;
        addresses[b] =
            lies_in_region(placed) ? region_.data() + offset : device_buffer(offset, placed.bytes);
    }
    return addresses;
}

void Buffers::prepare(const Request& request) { addresses_ = slot(0, request.layout); }

void Buffers::upload_inputs(const Layout& layout) {
    for (std::size_t b = 0; b < layout.count; ++b) {
        if (layout.buffers[b].has_input && !lies_in_region(layout.buffers[b])) {
            upload_buffer(addresses_[b], layout.buffers[b]);
        }
    }
}

void Buffers::download_outputs(const Layout& layout) const {
    for (std::size_t b = 0; b < layout.count; ++b) {
        if (layout.buffers[b].is_output && !lies_in_region(layout.buffers[b])) {
            download_buffer(addresses_[b], layout.buffers[b]);
        }
    }
}

void Buffers::download_surroundings(const Layout& layout) const {
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers[b];
        if (lies_in_region(placed)) {
            continue;
        }
        if (!placed.is_output) {
            download_buffer(addresses_[b], placed);
        }
        const auto [start, end] = layout.territory(b);
        download_guard_band(start, placed.offset - start);
        download_guard_band(placed.end(), end - placed.end());
    }
}

namespace {

class DeviceBuffers : public Buffers {
public:
    DeviceBuffers(std::span<std::byte> region, const CommandLine& command)
        : Buffers(region), driver_(command.driver()), context_(driver_.make_context()) {
        if (command.layout() == DeviceLayout::guarded) {
            // Pinned memory is quicker to copy. But kernels can reach it, which they cannot do with
            // a program's ordinary buffers on the host.
            if (!command.has("host-buffers")) {
                driver_.call("cuMemHostRegister_v2", region.data(), region.size(), 0U);
            }
            guarded_ = driver_.allocate(region.size());
            make_events();
        }
    }

    /// For calls that the keeper times. `kernels` is the path of the keeper's kernels.
    DeviceBuffers(const char* driver, std::string kernels, BurstSignals& signals)
        : Buffers({}), driver_(driver), context_(driver_.make_context()),
          kernels_(std::move(kernels)) {

        make_events();
        // cuCtxRecordEvent needs a driver for CUDA 12.5 or later.
        if (driver_.has("cuCtxRecordEvent")) {
            constexpr unsigned without_a_time = 2;
            driver_.call("cuEventCreate", &all_work_, without_a_time);
            done_ = driver_.map_to_card(std::as_writable_bytes(std::span(&signals, 1))) +
                    offsetof(BurstSignals, done);
        }
    }

    void attach_arena(int descriptor, std::size_t bytes) override {
        CardAllocation allocation = 0;
        driver_.call("cuMemImportFromShareableHandle", &allocation, std::intptr_t{descriptor},
                     shared_by_descriptor);
        guarded_ = map_card_allocation(driver_, allocation, bytes);
    }

    // Copying ordinary memory takes a tenth longer in one process than in another, which would
    // decide
    // the rank. Pinned memory is copied at the steady speed of the bus.
    void prepare_burst(const Request& request) override {
        if (request.options.forgives_habits && !region_.empty() &&
            !std::exchange(is_pinned_, true)) {
            driver_.call("cuMemHostRegister_v2", region_.data(), region_.size(), 0U);
        }
    }

    void record_start() override {
        // The empty kernel comes first. Without it, the event would be stamped before the card has
        // switched from the keeper's context.
        if (!kernels_.empty()) {
            if (void* module = nullptr; empty_kernel_ == nullptr) {
                driver_.call("cuModuleLoad", &module, kernels_.c_str());
                driver_.call("cuModuleGetFunction", &empty_kernel_, module, "do_nothing");
            }
            void* const none = nullptr;
            driver_.call("cuLaunchKernel", empty_kernel_, 1U, 1U, 1U, 1U, 1U, 1U, 0U,
                         default_stream, none, none);
        }
        driver_.call("cuEventRecord", start_event_, default_stream);
    }

    void record_end() override { driver_.call("cuEventRecord", end_event_, default_stream); }

    [[nodiscard]] double recorded_seconds() const override {
        float milliseconds = 0;
        driver_.call("cuEventElapsedTime", &milliseconds, start_event_, end_event_);
        return milliseconds * 1e-3;
    }

    // The card raises the flag itself, because the host learns of the end some tens of microseconds
    // later, and that delay varies.
    void queue_done() override {
        if (done_ != nullptr) {
            driver_.call("cuCtxSetCurrent", context_);
            driver_.call("cuCtxRecordEvent", context_, all_work_);
            driver_.call("cuStreamWaitEvent", default_stream, all_work_, 0U);
            driver_.call("cuStreamWriteValue32_v2", default_stream, done_, 1U, 0U);
        }
    }

    void begin_call(const CallOptions& options) override {
        if (driver_.has("espgradeBeginCall")) {
            driver_.call("espgradeBeginCall", options.emulation, options.new_memory);
        }
    }

    void end_call() override {
        if (driver_.has("espgradeEndCall")) {
            driver_.call("espgradeEndCall");
        }
    }

    void prepare(const Request& request) override {
        const Layout& layout = request.layout;
        if (guarded_ != nullptr) {
            driver_.call("cuMemsetD32_v2", guarded_, guard_word, layout.end / sizeof guard_word);
        }
        for (std::size_t b = 0; b < layout.count; ++b) {
            const PlacedBuffer& placed = layout.buffers[b];
            if (lies_in_region(placed)) {
                addresses_[b] = &region_[placed.offset];
            } else {
                prepare_on_device(placed, addresses_[b]);
            }
        }
        wait();
    }

    void upload_inputs(const Layout& layout) override {
        Buffers::upload_inputs(layout);
        // A copy from memory that is not pinned may still be under way, and a non-blocking stream
        // would not wait for it.
        if (guarded_ == nullptr) {
            wait();
        }
    }

    void wait() override {
        driver_.call("cuCtxSetCurrent", context_);
        if (sleep_event_ != nullptr) {
            driver_.call("cuEventRecord", sleep_event_, default_stream);
            driver_.call("cuEventSynchronize", sleep_event_);
        }
        driver_.call("cuCtxSynchronize");
    }

    [[nodiscard]] bool is_on_device(const void* address) const override {
        constexpr int memory_type_attribute = 2;
        constexpr unsigned device_memory = 2;
        try {
            unsigned type = 0;
            driver_.call("cuPointerGetAttribute", &type, memory_type_attribute, address);
            return type == device_memory;
        } catch (const DriverError&) {
            return false;
        }
    }

    /// Makes wait() sleep. Under a sanitizer kernels are slow, and the driver would spin on a core
    /// that compilers need.
    void sleep_while_waiting() {
        constexpr unsigned blocking_without_a_time = 3;
        driver_.call("cuEventCreate", &sleep_event_, blocking_without_a_time);
    }

    [[nodiscard]] std::size_t free_bytes() const override { return driver_.free_bytes(); }

private:
    /// The emulator has to see every access, so it holds the host's buffers too.
    [[nodiscard]] bool lies_in_region(const PlacedBuffer& placed) const override {
        return placed.is_on_host && !is_emulated_;
    }

    [[nodiscard]] void* device_buffer(std::size_t offset, std::size_t /*bytes*/) const override {
        return guarded_ + offset;
    }

    /// Sets `address`, which is that of the last call's buffer before, and blanks the buffer.
    void prepare_on_device(const PlacedBuffer& placed, void*& address) {
        if (guarded_ == nullptr && address != nullptr) {
            driver_.call("cuMemFree_v2", address);
        }
        address = guarded_ != nullptr ? guarded_ + placed.offset : driver_.allocate(placed.bytes);
        if (is_emulated_) {
            driver_.call("espgradeNameBuffer", address, placed.name.data(), placed.is_on_host);
        }
        const std::size_t words = placed.bytes / sizeof placed.blank_word;
        if (!placed.has_input && words > 0) {
            driver_.call("cuMemsetD32_v2", address, placed.blank_word, words);
        }
        if (const std::size_t rest = placed.bytes % sizeof placed.blank_word;
            !placed.has_input && rest > 0) {
            driver_.call("cuMemcpyHtoD_v2", static_cast<std::byte*>(address) + placed.bytes - rest,
                         &placed.blank_word, rest);
        }
    }

    void make_events() {
        driver_.call("cuEventCreate", &start_event_, 0U);
        driver_.call("cuEventCreate", &end_event_, 0U);
    }

    void upload_buffer(void* address, const PlacedBuffer& placed) const override {
        driver_.call("cuMemcpyHtoD_v2", address, &region_[placed.offset], placed.bytes);
    }

    void download_buffer(void* address, const PlacedBuffer& placed) const override {
        driver_.call("cuMemcpyDtoH_v2", &region_[placed.offset], address, placed.bytes);
    }

    void download_guard_band(std::size_t offset, std::size_t bytes) const override {
        if (guarded_ != nullptr) {
            download_buffer(guarded_ + offset, {offset, bytes});
        }
    }

    Driver driver_;
    bool is_emulated_ = driver_.has("espgradeNameBuffer");
    void* context_ = nullptr;
    std::byte* guarded_ = nullptr;
    bool is_pinned_ = false; ///< Of the arena in the host's memory.
    std::string kernels_;
    void* empty_kernel_ = nullptr;
    std::byte* done_ = nullptr; ///< The card's address of the "done" flag.
    void* all_work_ = nullptr;  ///< An event that follows all of the context's work.
    void* sleep_event_ = nullptr;
    void* start_event_ = nullptr;
    void* end_event_ = nullptr;
};

/// A sanitizer that fails to attach lets the program run unchecked, and says that all is well.
void require_sanitizer() {
    const auto is_sanitizer = [](dl_phdr_info* library, std::size_t, void*) {
        return std::string_view(library->dlpi_name).ends_with("libsanitizer-collection.so") ? 1 : 0;
    };
    if (dl_iterate_phdr(is_sanitizer, nullptr) == 0) {
        throw std::runtime_error("it did not attach");
    }
    // The sanitizer's report is then the only output, so a submission cannot print a false one.
    silence(STDOUT_FILENO);
    silence(STDERR_FILENO);
}

} // namespace

std::unique_ptr<Buffers> cuda_buffers(const CommandLine& command, BurstSignals* signals) {
    auto buffers =
        signals != nullptr
            ? std::make_unique<DeviceBuffers>(command.driver(), command.keeper_kernels(), *signals)
            : std::make_unique<DeviceBuffers>(map_shared_file(region_descriptor), command);
    if (command.has("sanitized")) {
        require_sanitizer();
        buffers->sleep_while_waiting();
    }
    return buffers;
}

} // namespace espgrade
