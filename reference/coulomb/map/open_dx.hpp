#pragma once

#include "reference/coulomb/map/placement.hpp"

#include <string>
#include <string_view>

namespace espgrade {

/// A map as VMD, PyMOL and ChimeraX read it. That format has z fastest, where `map` has x.
std::string open_dx_text(std::span<const float> map, const Placement& placement,
                         std::string_view unit);

} // namespace espgrade
