// Keeps other work away from a timing, and notices when that has failed.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/support/file_lock.hpp"
#include "leaderboard/rubric/drift_limit.hpp"

namespace espgrade {

/// A turn on the platform's GPU or processor, among all threads, processes and users of espgrade.
/// Checks share the device, as many as it has room for; a timing has it alone. The emulator times
/// nothing, and takes no turns.
class DeviceLock {
public:
    DeviceLock(const Platform& platform, LockMode mode, const Notify& notify);

    /// Whether somebody is waiting for a turn.
    [[nodiscard]] bool is_awaited() const { return lock_ && !FileLock::if_free(gate_); }

private:
    fs::path gate_;
    std::optional<FileLock> place_;
    std::optional<FileLock> lock_;
};

/// Keeps timings only if the machine was quiet, and as fast as usual, around them.
class DriftGuard {
public:
    struct Probes {
        /// What is disturbing the device at this moment, or nothing.
        std::function<std::string()> disturbance;
        /// Times the yardstick once more, and gives its speed.
        std::function<double()> yardstick_speed;
    };

    /// The yardstick has drifted only if `most_readings` of it in a row are all off.
    DriftGuard(Probes probes, DriftLimit allowed_drift, Notify notify, int most_readings = 1);

    /// Times one submission, and says whether a disturbance could have changed the outcome: it
    /// cannot cause a wrong answer.
    using Measure = std::function<bool(std::size_t)>;

    /// Measures each index below `count`, all over again until a run is undisturbed. Throws a
    /// MachineError after three.
    void run(std::size_t count, const Measure& measure);

private:
    std::string drift();

    Probes probes_;
    DriftLimit allowed_drift_;
    int most_readings_;
    Notify notify_;
    std::vector<double> yardstick_speeds_;
};

} // namespace espgrade
