// The parts of the worker program. main.cpp puts them together.
#pragma once

#include "harness/run/worker/driver.hpp"
#include "harness/run/worker/protocol.hpp"
#include <span>

namespace espgrade {

// Where a call's atoms and map live.

/// On the CPU track the submission works in the shared region itself, so there is nothing to move.
class Buffers {
public:
    explicit Buffers(std::span<std::byte> region) : region_(region) {}
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;
    virtual ~Buffers() = default;

    virtual void prepare(const Layout& layout);
    virtual void upload_atoms(const Layout& /*layout*/) {}
    virtual void wait() {}
    virtual void download_map(const Layout& /*layout*/) {}
    virtual void download_surroundings(const Layout& /*layout*/) {}
    /// Whether the host would crash on `address` because it is the device's. For signal handlers.
    [[nodiscard]] virtual bool is_on_device(const void* /*address*/) const { return false; }

    [[nodiscard]] const sAtom* atoms() const { return static_cast<const sAtom*>(atoms_); }
    [[nodiscard]] float* map() const { return static_cast<float*>(map_); }

protected:
    std::span<std::byte> region_;
    void* atoms_ = nullptr;
    void* map_ = nullptr;
};

enum class DeviceLayout : std::uint8_t {
    guarded, ///< One allocation, with guard bands.
    exact,   ///< An allocation each, so that a sanitizer or the emulator knows where they end.
};

class DeviceBuffers : public Buffers {
public:
    DeviceBuffers(std::span<std::byte> region, const char* driver, DeviceLayout layout);

    void prepare(const Layout& layout) override;
    void upload_atoms(const Layout& layout) override;
    void wait() override;
    void download_map(const Layout& layout) override;
    void download_surroundings(const Layout& layout) override;
    [[nodiscard]] bool is_on_device(const void* address) const override;

    [[nodiscard]] std::size_t free_bytes() const;

private:
    [[nodiscard]] void* allocate(std::size_t bytes) const;
    void download(std::size_t offset, const void* from, std::size_t bytes) const;

    Driver driver_;
    void* context_ = nullptr;
    std::byte* guarded_ = nullptr;
};

/// On a fatal signal, tells the harness where in `module` it came from, and whether the host had
/// touched the device's memory. The signal then ends the process as it would have.
void report_crashes(const Buffers& buffers, const char* module);

/// Prints the first visible GPU's properties, one "key value" a line. Throws a DriverError.
void describe_gpu(const char* driver_library);

} // namespace espgrade
