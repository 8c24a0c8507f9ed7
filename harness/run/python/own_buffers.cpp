// What the methods of espgrade_buffer.py's Buffer need: to allocate, clear and copy. With these, a
// solution in Triton gets scratch memory and reads results back without PyTorch.
#include "harness/run/python/driver_hooks.hpp"

#include <cstring>

namespace espgrade::python {

/// Returns null if there is not enough memory.
ESPGRADE_EXPORT void* espgrade_allocate(std::size_t bytes) {
    const std::size_t taken = std::max<std::size_t>(bytes, 1);
    void* address = nullptr;
    if (!is_simulated) {
        return cuMemAlloc_v2(&address, taken) == 0 ? address : nullptr;
    }
    address = ::operator new(taken, std::nothrow);
    if (address != nullptr) {
        simulated_blocks[address] = bytes;
    }
    return address;
}

ESPGRADE_EXPORT void espgrade_free(void* address) {
    if (is_simulated) {
        simulated_blocks.erase(address);
        ::operator delete(address);
    } else {
        cuMemFree_v2(address);
    }
}

ESPGRADE_EXPORT void espgrade_clear(void* address, std::size_t bytes) {
    if (is_simulated) {
        std::memset(address, 0, bytes);
    } else {
        call_real("cuMemsetD8_v2", address, static_cast<unsigned char>(0), bytes);
    }
}

/// Either address may be the host's.
ESPGRADE_EXPORT void espgrade_copy(void* to, const void* from, std::size_t bytes) {
    if (is_simulated) {
        std::memmove(to, from, bytes);
    } else {
        call_real("cuMemcpy", to, from, bytes);
    }
}

} // namespace espgrade::python
