#include "harness/timing/quiet_device.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/records/timing.hpp"
#include <cmath>
#include <fmt/core.h>
#include <thread>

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

/// Waits until one of a card's places for checks is free.
FileLock take_place(const std::string& stem, int places) {
    for (;; wait_for(Seconds(0.005))) {
        for (int place = 0; place < places; ++place) {
            if (auto lock = FileLock::if_free(fmt::format("{}.place-{}", stem, place))) {
                return std::move(*lock);
            }
        }
    }
}

} // namespace

DeviceLock::DeviceLock(const Platform& platform, LockMode mode, const Notify& notify) {
    if (!platform.backend->is_timed()) {
        return;
    }
    const std::string stem =
        fmt::format("{}/espgrade-{}", common_lock_folder(), platform.backend->device_id);
    constexpr Seconds usual_wait{5};
    const auto on_wait = [&] { notify("waiting for a turn on the device"); };
    if (platform.gpu && mode == LockMode::shared) {
        place_ = take_place(stem, platform.gpu->most_checks_at_once());
    }
    // Everyone passes a second lock first, and a timing holds it while it waits. Otherwise a stream
    // of checks could keep the timing out for ever.
    gate_ = stem + ".gate";
    const FileLock gate(gate_, LockMode::exclusive, usual_wait, on_wait);
    lock_.emplace(stem + ".lock", mode, usual_wait, on_wait);
}

DriftGuard::DriftGuard(Probes probes, DriftLimit allowed_drift, Notify notify, int most_readings)
    : probes_(std::move(probes)), allowed_drift_(allowed_drift), most_readings_(most_readings),
      notify_(std::move(notify)) {}

std::string DriftGuard::drift() {
    double speed = probes_.yardstick_speed();
    const double usual = yardstick_speeds_.empty() ? speed : median(yardstick_speeds_);
    const auto is_off = [&] {
        return std::abs(speed / usual - 1) > allowed_drift_.share_at(usual);
    };
    for (int readings = 1; readings < most_readings_ && is_off(); ++readings) {
        speed = probes_.yardstick_speed();
    }
    yardstick_speeds_.push_back(speed);
    return is_off()
               ? fmt::format("the yardstick's speed moved by {:+.1f}%", 100 * (speed / usual - 1))
               : "";
}

void DriftGuard::run(std::size_t count, const Measure& measure) {
    constexpr int most_tries = 3;
    std::string trouble;
    for (int tries = 0; tries < most_tries; ++tries) {
        if (tries > 0) {
            notify_(trouble + "; trying again");
            std::this_thread::sleep_for(std::chrono::milliseconds(500 * tries));
        }
        trouble = probes_.disturbance();
        if (trouble.empty() && (tries > 0 || yardstick_speeds_.empty())) {
            trouble = drift();
        }
        if (!trouble.empty()) {
            continue;
        }
        bool depends_on_clock = false;
        for (std::size_t i = 0; i < count && trouble.empty(); ++i) {
            depends_on_clock |= measure(i);
            trouble = probes_.disturbance();
        }
        trouble = trouble.empty() && depends_on_clock ? drift() : trouble;
        if (trouble.empty()) {
            return;
        }
    }
    throw MachineError(
        fmt::format("the timing was disturbed in each of {} tries: {}", most_tries, trouble));
}

} // namespace espgrade
