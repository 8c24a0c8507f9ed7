// The one source of advice about speed, for a plain check's hints and for a profile.
#pragma once

#include "harness/profile/evidence.hpp"

namespace espgrade {

constexpr std::size_t most_advice = 3;

/// The most valuable first.
std::vector<Advice> advice_from(const SpeedEvidence& evidence);

/// The same advice as one of a result's notes.
Note as_hint(const Advice& advice);

} // namespace espgrade
