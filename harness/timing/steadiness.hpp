#pragma once

#include "harness/support/file_lock.hpp"

namespace espgrade {

/// Keeps timings only if the machine was quiet, and as fast as usual, around them.
class Steadiness {
public:
    struct Probes {
        /// What is disturbing the device at this moment, or nothing.
        std::function<std::string()> disturbance;
        /// Times the yardstick once more, and gives its speed.
        std::function<double()> yardstick_speed;
    };

    Steadiness(Probes probes, double allowed_drift, Notify notify);

    /// Runs `measure` until a run is undisturbed, or throws a MachineError after three. `measure`
    /// says whether its outcome depends on the clock: a wrong map does not.
    void run(const std::function<bool()>& measure);

private:
    std::string drift();

    Probes probes_;
    double allowed_drift_;
    Notify notify_;
    std::vector<double> yardstick_speeds_;
};

} // namespace espgrade
