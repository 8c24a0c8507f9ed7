// What limits a kernel.
#pragma once

#include "harness/profile/evidence.hpp"

namespace espgrade {

struct KernelLimit {
    Bottleneck bottleneck = Bottleneck::unknown;
    std::string text{};      ///< A sentence with the evidence. Empty if nothing is known.
    double busiest_load = 0; ///< Of the part of the card that is busiest. 0 without counters.
};

KernelLimit limit_of(const KernelEvidence& kernel, const SpeedEvidence& evidence);

/// The parts of the card, as a profile shows them.
std::vector<UnitLoad> unit_loads(const Counters& counters);

/// Whether some multiprocessors get no block of this kernel, nor of another beside it.
bool leaves_multiprocessors_idle(const KernelEvidence& kernel, const SpeedEvidence& evidence);

} // namespace espgrade
