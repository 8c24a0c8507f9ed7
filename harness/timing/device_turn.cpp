#include "harness/timing/device_turn.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Every user has to come to the same folder, so TMPDIR has no say.
const char* common_lock_folder() {
    std::error_code ignored;
    const fs::file_status status = fs::status("/run/lock", ignored);
    return fs::is_directory(status) &&
                   (status.permissions() & fs::perms::others_write) != fs::perms::none
               ? "/run/lock"
               : "/tmp";
}

} // namespace

DeviceTurn::DeviceTurn(const Platform& platform, LockMode mode, const Notify& notify) {
    if (platform.target() == Target::emulated) {
        return;
    }
    const std::string stem = fmt::format("{}/espgrade-{}", common_lock_folder(),
                                         platform.gpu ? platform.gpu->uuid : "cpu");
    constexpr Seconds usual_wait{5};
    const auto on_wait = [&] { notify("waiting for a turn on the device"); };
    // A timing waits inside the gate, so that a stream of checks cannot keep it out for ever.
    const FileLock gate(stem + ".gate", LockMode::exclusive, usual_wait, on_wait);
    room_.emplace(stem + ".lock", mode, usual_wait, on_wait);
}

} // namespace espgrade
