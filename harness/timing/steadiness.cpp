#include "harness/timing/steadiness.hpp"

#include "harness/support/errors.hpp"
#include "leaderboard/records/timing.hpp"

#include <fmt/core.h>

#include <cmath>
#include <thread>

namespace espgrade {

Steadiness::Steadiness(Probes probes, double allowed_drift, Notify notify)
    : probes_(std::move(probes)), allowed_drift_(allowed_drift), notify_(std::move(notify)) {}

std::string Steadiness::drift() {
    const double speed = probes_.yardstick_speed();
    const double usual = yardstick_speeds_.empty() ? speed : median(yardstick_speeds_);
    yardstick_speeds_.push_back(speed);
    const double change = speed / usual - 1;
    return std::abs(change) > allowed_drift_
               ? fmt::format("the yardstick's speed moved by {:+.1f}%", 100 * change)
               : "";
}

void Steadiness::run(std::size_t count, const Measure& measure) {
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
    throw MachineError(fmt::format("no fair timing in {} tries: {}", most_tries, trouble));
}

} // namespace espgrade
