// The stand-in for libcuda. It has no modules, so the keeper cannot start on it.
#include "tests/stand_in/card.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

const stand_in::ErrorNames& stand_in::names_of(int error) {
    static constexpr std::array<ErrorNames, 10> all{{
        {2, "CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "out of memory"},
        {9, "", "cudaErrorInvalidConfiguration", "invalid configuration argument"},
        {35, "", "cudaErrorInsufficientDriver", "CUDA driver version is insufficient"},
        {46, "CUDA_ERROR_DEVICE_UNAVAILABLE", "cudaErrorDevicesUnavailable",
         "CUDA-capable device(s) is/are busy or unavailable"},
        {100, "CUDA_ERROR_NO_DEVICE", "cudaErrorNoDevice", "no CUDA-capable device is detected"},
        {209, "CUDA_ERROR_NO_BINARY_FOR_GPU", "cudaErrorNoKernelImageForDevice",
         "no kernel image is available for execution on the device"},
        {222, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "cudaErrorUnsupportedPtxVersion",
         "the provided PTX was compiled with an unsupported toolchain"},
        {702, "CUDA_ERROR_LAUNCH_TIMEOUT", "cudaErrorLaunchTimeout",
         "the launch timed out and was terminated"},
        {803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "cudaErrorSystemDriverMismatch",
         "system has unsupported display driver / cuda driver combination"},
        {999, "CUDA_ERROR_UNKNOWN", "cudaErrorUnknown", "unknown error"},
    }};
    return *std::ranges::find(all.begin(), all.end() - 1, error, &ErrorNames::number);
}

namespace {

using stand_in::number;
using Moment = std::chrono::steady_clock::time_point;

/// The UUID of the only card that is visible, or null.
const char* chosen_card() {
    return number("further_cards") > 0 ? std::getenv("CUDA_VISIBLE_DEVICES") : nullptr;
}

std::size_t memory_bytes() { return static_cast<std::size_t>(number("memory_mib")) << 20U; }

} // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
extern "C" {

int cuInit(unsigned /*flags*/) {
    // After a restart, the first program has the modules loaded by a setuid helper.
    if (const auto loaded = stand_in::folder() / "modules-loaded";
        number("just_started") != 0 && !exists(loaded)) {
        if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 0) {
            return 999;
        }
        std::ofstream(loaded).flush();
    }
    return number("init_error");
}

int cuDriverGetVersion(int* version) {
    *version = number("driver");
    return 0;
}

int cuDeviceGetCount(int* count) {
    *count = chosen_card() != nullptr ? 1 : 1 + number("further_cards");
    return 0;
}

int cuDeviceGetName(char* name, int bytes, int /*device*/) {
    stand_in::text("name").copy(name, bytes - 1);
    return 0;
}

int cuDeviceGetUuid(char* uuid, int device) {
    std::memset(uuid, number("architecture"), 16);
    // Tests that run side by side must not share a card's lock.
    const std::size_t own = hash_value(stand_in::folder());
    std::memcpy(uuid, &own, sizeof own);
    // The card's number is the third digit from the end.
    const char* chosen = chosen_card();
    uuid[14] =
        static_cast<char>(chosen != nullptr ? chosen[std::strlen(chosen) - 3] - '0' : device);
    return 0;
}

int cuDeviceGetUuid_v2(char* uuid, int device) {
    cuDeviceGetUuid(uuid, device);
    uuid[15] = static_cast<char>(uuid[15] + number("slice"));
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
    switch (attribute) {
    case 16:
        *value = number("multiprocessors");
        break;
    case 17:
        *value = number("watchdog_ms") > 0 ? 1 : 0;
        break;
    case 20:
        *value = number("compute_mode");
        break;
    case 75:
        *value = number("architecture") / 10;
        break;
    case 76:
        *value = number("architecture") % 10;
        break;
    default:
        return 1;
    }
    return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
    *bytes = memory_bytes();
    return 0;
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
    *free = *total = memory_bytes();
    return 0;
}

int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) {
    constexpr int prohibited = 2;
    constexpr int exclusive_process = 3;
    const int mode = number("compute_mode");
    // The lock lasts as long as the process.
    const int card = open((stand_in::folder() / "card").c_str(), O_RDONLY | O_CLOEXEC);
    return mode == prohibited || (mode == exclusive_process && flock(card, LOCK_EX | LOCK_NB) != 0)
               ? 46
               : 0;
}

int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuCtxSynchronize() { return stand_in::sticky_error; }
int cuMemHostRegister_v2(void* /*address*/, std::size_t /*bytes*/, unsigned /*flags*/) { return 0; }

int cuMemAlloc_v2(void** address, std::size_t bytes) {
    *address = bytes <= memory_bytes() ? std::malloc(bytes) : nullptr;
    return *address != nullptr ? 0 : 2;
}

int cuMemFree_v2(void* address) {
    std::free(address);
    return 0;
}

int cuMemsetD32_v2(unsigned* address, unsigned value, std::size_t count) {
    std::fill_n(address, count, value);
    return 0;
}

int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
    std::memcpy(to, from, bytes);
    return stand_in::sticky_error;
}

int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
    return cuMemcpyHtoD_v2(to, from, bytes);
}

int cuEventCreate(Moment** event, unsigned /*flags*/) {
    *event = new Moment();
    return 0;
}

int cuEventRecord(Moment* event, void* /*stream*/) {
    *event = Moment::clock::now();
    return stand_in::sticky_error;
}

int cuEventSynchronize(Moment* /*event*/) { return stand_in::sticky_error; }

int cuEventElapsedTime(float* milliseconds, Moment* start, Moment* end) {
    *milliseconds = std::chrono::duration<float, std::milli>(*end - *start).count();
    return 0;
}

int cuGetErrorName(int error, const char** name) {
    *name = stand_in::names_of(error).in_driver;
    return 0;
}

int cuGetErrorString(int error, const char** description) {
    *description = stand_in::names_of(error).description;
    return 0;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
