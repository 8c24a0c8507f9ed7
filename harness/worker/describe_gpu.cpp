#include "harness/worker/describe_gpu.hpp"

#include "harness/worker/driver.hpp"

#include <array>
#include <cstdio>

namespace espgrade {

void describe_gpu(const char* driver_library) {
    const Driver driver(driver_library);
    const auto attribute = [&](int number) {
        int value = 0;
        driver.call("cuDeviceGetAttribute", &value, number, 0);
        return value;
    };
    constexpr int multiprocessor_count = 16;
    constexpr int compute_capability_major = 75;
    constexpr int compute_capability_minor = 76;

    std::array<char, 256> name{};
    driver.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), 0);
    int version = 0;
    driver.call("cuDriverGetVersion", &version);
    std::array<unsigned char, 16> uuid{};
    driver.call("cuDeviceGetUuid", uuid.data(), 0);

    std::printf(
        "name %s\narchitecture sm_%d%d\nmultiprocessors %d\ncuda %d.%d\nlibrary %s\nuuid GPU",
        name.data(), attribute(compute_capability_major), attribute(compute_capability_minor),
        attribute(multiprocessor_count), version / 1000, version % 1000 / 10,
        driver.path().c_str());
    for (std::size_t i = 0; i < uuid.size(); ++i) {
        const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        std::printf(starts_group ? "-%02x" : "%02x", uuid[i]);
    }
    std::printf("\n");
}

} // namespace espgrade
