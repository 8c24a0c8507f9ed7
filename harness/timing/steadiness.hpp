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

    /// Says whether its outcome depends on the clock: a wrong map does not.
    using Measure = std::function<bool(std::size_t)>;

    /// Measures each index below `count`, all over again until a run is undisturbed. Throws a
    /// MachineError after three.
    void run(std::size_t count, const Measure& measure);

private:
    std::string drift();

    Probes probes_;
    double allowed_drift_;
    Notify notify_;
    std::vector<double> yardstick_speeds_;
};

} // namespace espgrade
