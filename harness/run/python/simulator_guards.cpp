// What a GPU would refuse, but Triton's interpreter and Numba's simulator let pass.
#include "harness/run/python/python_worker.hpp"

#include <algorithm>
#include <vector>

namespace espgrade::python {
namespace {

bool fits_a_gpu(const LaunchShape& shape) {
    return shape.block_count() * shape.block_size() > 0 && shape.block_size() <= 1024 &&
           shape.threads[2] <= 64 && shape.blocks[1] <= 65535 && shape.blocks[2] <= 65535;
}

struct GuardedBuffer {
    std::uint64_t start = 0;
    std::size_t size = 0; ///< In bytes.
    const char* name = "";

    /// How many bytes the access reaches past either end.
    [[nodiscard]] std::uint64_t overrun(std::uint64_t address, std::size_t bytes) const {
        const std::uint64_t end = address + bytes;
        return address < start ? start - address : end - std::min(end, start + size);
    }
};

std::vector<GuardedBuffer> guarded_buffers() {
    std::vector<GuardedBuffer> all;
    for (std::size_t b = 0; b < given.buffers.size() && given.buffers[b] != nullptr; ++b) {
        all.push_back(
            {reinterpret_cast<std::uintptr_t>(given.buffers[b]), given.bytes[b], given.names[b]});
    }
    for (const auto& [address, bytes] : simulated_blocks) {
        all.push_back({reinterpret_cast<std::uintptr_t>(address), bytes, "a buffer of your own"});
    }
    return all;
}

[[noreturn]] void refuse_access(std::uint64_t address, std::size_t bytes,
                                const GuardedBuffer& buffer, bool writes) {
    const std::uint64_t distance = buffer.overrun(address, bytes);
    const bool is_before = address < buffer.start;
    const std::string place = distance > guard_bytes / 2
                                  ? "far outside the buffers"
                                  : std::to_string((distance + bytes - 1) / bytes) +
                                        (distance > bytes ? " elements " : " element ") +
                                        (is_before ? "before the start of " : "past the end of ") +
                                        buffer.name;
    const std::string text = std::string("{0}: invalid ") + (writes ? "write" : "read") + " of " +
                             std::to_string(bytes) + " bytes. The address is " + place +
                             ". Is a mask missing?";
    send_finding(true, "invalid_access", text.c_str(),
                 {static_cast<std::uint64_t>(callbacks.students_line()), 0});
    _exit(1);
}

} // namespace

/// `sizes` has the blocks along x, y and z, and then the threads. Returns false if the launch is
/// not to run.
ESPGRADE_EXPORT bool espgrade_simulate_launch(const std::uint32_t* sizes) {
    const LaunchShape shape{{sizes[0], sizes[1], sizes[2]}, {sizes[3], sizes[4], sizes[5]}};
    if (!fits_a_gpu(shape)) {
        record.failed_launch = shape;
        set_text(record.launch_error, "cudaErrorInvalidConfiguration");
        return false;
    }
    return count_launch(shape, nullptr);
}

/// Ends the worker unless each address whose mask is set lies in a buffer.
ESPGRADE_EXPORT void espgrade_guard_accesses(const std::uint64_t* addresses, const bool* mask,
                                             std::size_t count, std::size_t bytes, bool writes) {
    const std::vector<GuardedBuffer> all = guarded_buffers();
    GuardedBuffer nearest;
    for (std::size_t i = 0; i < count; ++i) {
        const auto overrun = [&](const GuardedBuffer& buffer) {
            return buffer.overrun(addresses[i], bytes);
        };
        if (!mask[i] || overrun(nearest) == 0) {
            continue;
        }
        nearest = all.empty() ? nearest : std::ranges::min(all, {}, overrun);
        if (overrun(nearest) > 0) {
            refuse_access(addresses[i], bytes, nearest, writes);
        }
    }
}

} // namespace espgrade::python
