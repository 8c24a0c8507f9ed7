#include "harness/run/worker/worker.hpp"

namespace espgrade {

void Buffers::prepare(const Layout& layout) {
    atoms_ = &region_[Layout::atoms];
    map_ = &region_[layout.map];
}

DeviceBuffers::DeviceBuffers(std::span<std::byte> region, const char* driver, DeviceLayout layout)
    : Buffers(region), driver_(driver) {
    // The primary context is the one that the submission's runtime picks up.
    driver_.call("cuDevicePrimaryCtxRetain", &context_, 0);
    driver_.call("cuCtxSetCurrent", context_);
    if (layout == DeviceLayout::guarded) {
        driver_.call("cuMemHostRegister_v2", region.data(), region.size(), 0U);
        guarded_ = static_cast<std::byte*>(allocate(region.size()));
    }
}

void* DeviceBuffers::allocate(std::size_t bytes) const {
    void* address = nullptr;
    driver_.call("cuMemAlloc_v2", &address, bytes);
    return address;
}

std::size_t DeviceBuffers::free_bytes() const {
    std::size_t free = 0;
    std::size_t total = 0;
    driver_.call("cuMemGetInfo_v2", &free, &total);
    return free;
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
        atoms_ = allocate(layout.atoms_end - Layout::atoms);
        map_ = allocate(map_bytes);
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
