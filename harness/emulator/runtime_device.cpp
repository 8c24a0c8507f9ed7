// Errors, and the one device.
#include "harness/emulator/arena.hpp"
#include "harness/emulator/runtime.hpp"

#include <algorithm>
#include <utility>

namespace espgrade::emulator {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

struct ErrorText {
    cudaError_t error;
    const char* name;
    const char* description;
};

const ErrorText& error_text(cudaError_t error) {
#define ESPGRADE_ENTRY(name, number, text) ErrorText{name, #name, text},
    static constexpr std::array texts{ESPGRADE_CUDA_ERRORS(ESPGRADE_ENTRY)};
#undef ESPGRADE_ENTRY
    const auto* found = std::ranges::find(texts, error, &ErrorText::error);
    return found != texts.end() ? *found : texts.back();
}

} // namespace

cudaError_t noted(cudaError_t error) {
    last_error = error != cudaSuccess ? error : last_error;
    return error;
}

const cudaDeviceProp& device_properties() noexcept {
    static const cudaDeviceProp properties = [] {
        cudaDeviceProp filled{"espgrade's CUDA emulator", device_bytes};
#define ESPGRADE_FILL(name, number, field, value) filled.field = value;
        ESPGRADE_CUDA_ATTRIBUTES(ESPGRADE_FILL)
#undef ESPGRADE_FILL
        return filled;
    }();
    return properties;
}

} // namespace espgrade::emulator

using namespace espgrade::emulator;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return error_text(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return error_text(error).description; }

cudaError_t cudaGetDevice(int* device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    return noted(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    *properties = device_properties();
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
#define ESPGRADE_ENTRY(name, number, field, known) std::pair(cudaDevAttr##name, known),
    static constexpr std::array values{ESPGRADE_CUDA_ATTRIBUTES(ESPGRADE_ENTRY)};
#undef ESPGRADE_ENTRY
    for (const auto& [known, known_value] : values) {
        if (known == attribute) {
            *value = known_value;
            return cudaSetDevice(device);
        }
    }
    return noted(cudaErrorInvalidValue);
}
