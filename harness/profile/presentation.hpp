// Turns the evidence into the record that a student is shown.
#pragma once

#include "harness/profile/evidence.hpp"

namespace espgrade {

/// The speeds are in the task's unit, and empty where nothing was timed.
struct ProfileSpeeds {
    std::optional<double> overall{};
    std::optional<double> own_on_case{};
    std::optional<double> yardstick_on_case{};
};

Profile profile_from(const SpeedEvidence& evidence, std::vector<Advice> advice,
                     const ProfileSpeeds& speeds);

/// A sentence on the kernel's registers and occupancy. Empty unless nvcc has counted them.
std::string resources_text(const KernelEvidence& kernel);

} // namespace espgrade
