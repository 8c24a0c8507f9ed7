#pragma once

#include <array>

namespace espgrade {

/// The launcher reports on this socket, and ends everything when the harness shuts it.
constexpr int lifeline_descriptor = 3;

/// The sandbox's failure and the program's are different things.
struct LaunchStatus {
    int wait_status = 0;
    std::array<char, 256> sandbox_failure{};
};

} // namespace espgrade
