// The few calls of CUDA's driver API that the worker and the keeper need. They are looked up at run
// time, so both programs build without a toolkit, and the emulator can stand in for the driver.
#pragma once

#include "harness/emulator/findings.hpp"
#include "harness/run/worker/protocol.hpp"

#include <dlfcn.h>

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>

namespace espgrade {

constexpr void* default_stream = nullptr;

/// what() is CUDA's description.
class DriverError : public std::runtime_error {
public:
    DriverError(std::string name, const std::string& description)
        : runtime_error(description), name_(std::move(name)) {}

    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::string name_;
};

class Driver {
public:
    explicit Driver(const char* library) : library_(dlopen(library, RTLD_NOW)) {
        if (library_ == nullptr) {
            throw DriverError("no driver", dlerror());
        }
        if (dlsym(library_, "espgradeAttach") != nullptr) {
            const emulator::Attachment attachment{send_finding, guard_bytes};
            call("espgradeAttach", &attachment);
        }
        call("cuInit", 0U);
    }

    /// The arguments have to have exactly the parameters' types. Throws a DriverError.
    template <class... Arguments> void call(const char* name, Arguments... arguments) const {
        if (const int error = function<Arguments...>(name)(arguments...); error != 0) {
            throw DriverError(error_text("cuGetErrorName", error),
                              error_text("cuGetErrorString", error));
        }
    }

    /// Makes the primary context current, and returns it. A submission's runtime picks up the same
    /// context.
    void* make_context() const { // NOLINT(modernize-use-nodiscard): it also makes it current.
        void* context = nullptr;
        call("cuDevicePrimaryCtxRetain", &context, 0);
        call("cuCtxSetCurrent", context);
        return context;
    }

    [[nodiscard]] bool has(const char* name) const { return dlsym(library_, name) != nullptr; }

    /// Pins the memory, and returns the address at which the card sees it.
    [[nodiscard]] std::byte* map_to_card(std::span<std::byte> memory) const {
        constexpr unsigned map_for_the_device = 2;
        std::byte* address = nullptr;
        call("cuMemHostRegister_v2", memory.data(), memory.size(), map_for_the_device);
        call("cuMemHostGetDevicePointer_v2", &address, memory.data(), 0U);
        return address;
    }

    [[nodiscard]] int attribute(int number) const {
        int value = 0;
        call("cuDeviceGetAttribute", &value, number, 0);
        return value;
    }

    [[nodiscard]] std::byte* allocate(std::size_t bytes) const {
        std::byte* address = nullptr;
        call("cuMemAlloc_v2", &address, bytes);
        return address;
    }

    [[nodiscard]] std::size_t free_bytes() const {
        std::size_t free = 0;
        std::size_t total = 0;
        call("cuMemGetInfo_v2", &free, &total);
        return free;
    }

    [[nodiscard]] std::string path() const {
        Dl_info place{};
        dladdr(dlsym(library_, "cuInit"), &place);
        return place.dli_fname;
    }

private:
    template <class... Parameters> auto function(const char* name) const -> int (*)(Parameters...) {
        void* address = dlsym(library_, name);
        if (address == nullptr) {
            throw DriverError("old driver", std::string("the driver has no ") + name);
        }
        return reinterpret_cast<int (*)(Parameters...)>(address);
    }

    [[nodiscard]] std::string error_text(const char* lookup, int error) const {
        const char* text = nullptr;
        function<int, const char**>(lookup)(error, &text);
        return text != nullptr ? text : "error " + std::to_string(error);
    }

    void* library_;
};

} // namespace espgrade
