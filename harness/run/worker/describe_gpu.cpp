#include "harness/run/worker/worker.hpp"

namespace espgrade {
namespace {

std::string device_name(const Driver& driver, int device) {
    std::array<char, 256> name{};
    driver.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
    return name.data();
}

void print_uuid(const char* key, const Driver& driver, int device) {
    std::array<unsigned char, 16> whole_card{};
    driver.call("cuDeviceGetUuid", whole_card.data(), device);
    // Only cuDeviceGetUuid_v2, from CUDA 11.4 on, tells the MIG slices of one card apart.
    std::array uuid = whole_card;
    if (driver.has("cuDeviceGetUuid_v2")) {
        driver.call("cuDeviceGetUuid_v2", uuid.data(), device);
    }
    std::printf("%s %s", key, uuid == whole_card ? "GPU" : "MIG");
    for (std::size_t i = 0; i < uuid.size(); ++i) {
        const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        std::printf(starts_group ? "-%02x" : "%02x", uuid[i]);
    }
    std::printf("\n");
}

} // namespace

void describe_gpu(const char* driver_library) {
    const Driver driver(driver_library);
    constexpr int multiprocessor_count = 16;
    constexpr int kernel_time_limit = 17;
    constexpr int compute_mode = 20;
    constexpr int compute_capability_major = 75;
    constexpr int compute_capability_minor = 76;

    int version = 0;
    driver.call("cuDriverGetVersion", &version);
    const std::string name = device_name(driver, 0);
    std::printf("name %s\narchitecture %d%d\nmultiprocessors %d\ncuda %d.%d\nlibrary %s\n",
                name.c_str(), driver.attribute(compute_capability_major),
                driver.attribute(compute_capability_minor), driver.attribute(multiprocessor_count),
                version / 1000, version % 1000 / 10, driver.path().c_str());
    std::size_t memory_bytes = 0;
    if (driver.has("cuDeviceTotalMem_v2")) {
        driver.call("cuDeviceTotalMem_v2", &memory_bytes, 0);
    }
    std::printf("mode %d\nwatchdog %d\nmemory %zu\n", driver.attribute(compute_mode),
                driver.attribute(kernel_time_limit), memory_bytes);
    print_uuid("uuid", driver, 0);
    int devices = 0;
    driver.call("cuDeviceGetCount", &devices);
    for (int device = 0; device < devices; ++device) {
        if (device_name(driver, device) == name) {
            print_uuid("sibling", driver, device);
        }
    }
}

} // namespace espgrade
