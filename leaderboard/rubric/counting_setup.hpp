#pragma once

#include "leaderboard/records/history.hpp"

namespace espgrade {

/// Chooses the setup that points go by, among those whose device has `device_part` in its name. It
/// prefers a real device to the emulator, then the current `settings`, then the device that graded
/// first. So a run on some other machine never takes over a class's grades.
std::optional<Setup> counting_setup(const History& history, const std::string& settings,
                                    const std::string& device_part);

} // namespace espgrade
