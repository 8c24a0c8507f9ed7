#include "harness/run/worker/worker.hpp"

#include "harness/run/worker/shared_memory.hpp"

namespace espgrade {

void Buffers::prepare(const Layout& layout) {
    atoms_ = &region_[Layout::atoms];
    map_ = &region_[layout.map];
}

DeviceBuffers::DeviceBuffers(std::span<std::byte> region, const char* driver, DeviceLayout layout)
    : Buffers(region), driver_(driver), context_(driver_.make_context()) {
    if (layout == DeviceLayout::guarded) {
        driver_.call("cuMemHostRegister_v2", region.data(), region.size(), 0U);
        guarded_ = driver_.allocate(region.size());
        make_events();
    }
}

DeviceBuffers::DeviceBuffers(std::size_t arena_bytes, const char* driver, std::string kernels,
                             BurstSignals& signals)
    : Buffers({}), driver_(driver), context_(driver_.make_context()), kernels_(std::move(kernels)) {
    CardAllocation allocation = 0;
    driver_.call("cuMemImportFromShareableHandle", &allocation, std::intptr_t{region_descriptor},
                 shared_by_descriptor);
    guarded_ = map_card_allocation(driver_, allocation, arena_bytes);
    make_events();
    // It came with CUDA 12.5.
    if (driver_.has("cuCtxRecordEvent")) {
        constexpr unsigned without_a_time = 2;
        driver_.call("cuEventCreate", &all_work_, without_a_time);
        done_ = driver_.show_to_card(signals) + offsetof(BurstSignals, done);
    }
}

// The host learns of the end some tens of microseconds later, and not always equally late.
void DeviceBuffers::queue_done() {
    if (done_ != nullptr) {
        driver_.call("cuCtxSetCurrent", context_);
        driver_.call("cuCtxRecordEvent", context_, all_work_);
        driver_.call("cuStreamWaitEvent", default_stream, all_work_, 0U);
        driver_.call("cuStreamWriteValue32_v2", default_stream, done_, 1U, 0U);
    }
}

void DeviceBuffers::make_events() {
    driver_.call("cuEventCreate", &start_event_, 0U);
    driver_.call("cuEventCreate", &end_event_, 0U);
}

void DeviceBuffers::record_start() {
    // An event by itself would be stamped before the card has switched from the keeper's context.
    if (!kernels_.empty()) {
        if (void* module = nullptr; empty_kernel_ == nullptr) {
            driver_.call("cuModuleLoad", &module, kernels_.c_str());
            driver_.call("cuModuleGetFunction", &empty_kernel_, module, "do_nothing");
        }
        void* const none = nullptr;
        driver_.call("cuLaunchKernel", empty_kernel_, 1U, 1U, 1U, 1U, 1U, 1U, 0U, default_stream,
                     none, none);
    }
    driver_.call("cuEventRecord", start_event_, default_stream);
}

void DeviceBuffers::record_end() { driver_.call("cuEventRecord", end_event_, default_stream); }

double DeviceBuffers::recorded_seconds() const {
    float milliseconds = 0;
    driver_.call("cuEventElapsedTime", &milliseconds, start_event_, end_event_);
    return milliseconds * 1e-3;
}

void DeviceBuffers::prepare(const Layout& layout) {
    const std::size_t map_bytes = layout.map_end - layout.map;
    if (guarded_ != nullptr) {
        driver_.call("cuMemsetD32_v2", guarded_, guard_word, layout.end / sizeof guard_word);
        atoms_ = guarded_ + Layout::atoms;
        map_ = guarded_ + layout.map;
    } else {
        if (atoms_ != nullptr) {
            driver_.call("cuMemFree_v2", atoms_);
            driver_.call("cuMemFree_v2", map_);
        }
        atoms_ = driver_.allocate(layout.atoms_end - Layout::atoms);
        map_ = driver_.allocate(map_bytes);
    }
    driver_.call("cuMemsetD32_v2", map_, 0U, map_bytes / sizeof(float));
    wait();
}

void DeviceBuffers::upload_atoms(const Layout& layout) {
    driver_.call("cuMemcpyHtoD_v2", atoms_, &region_[Layout::atoms],
                 layout.atoms_end - Layout::atoms);
    // From memory that is not pinned, the copy may still be under way for non-blocking streams.
    if (guarded_ == nullptr) {
        wait();
    }
}

void DeviceBuffers::wait() {
    driver_.call("cuCtxSetCurrent", context_);
    driver_.call("cuCtxSynchronize");
}

void DeviceBuffers::download(std::size_t offset, const void* from, std::size_t bytes) const {
    driver_.call("cuMemcpyDtoH_v2", &region_[offset], from, bytes);
}

void DeviceBuffers::download_map(const Layout& layout) {
    download(layout.map, map_, layout.map_end - layout.map);
}

void DeviceBuffers::download_surroundings(const Layout& layout) {
    if (guarded_ != nullptr) {
        download(0, guarded_, layout.map);
        download(layout.map_end, guarded_ + layout.map_end, guard_bytes);
    } else {
        download(Layout::atoms, atoms_, layout.atoms_end - Layout::atoms);
    }
}

bool DeviceBuffers::is_on_device(const void* address) const {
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

} // namespace espgrade
