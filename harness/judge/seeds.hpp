#pragma once

#include <string>

namespace espgrade {

/// All atoms follow from these. The defaults are the public ones of a self-check.
struct Seeds {
    /// The same all semester, so that the same code keeps its verdict.
    std::string checked = "public";
    /// New with every hand-in. A student sees their program's output, and with atoms leaked there
    /// a later one could compute its maps before the clock starts.
    std::string timed = "public";
};

} // namespace espgrade
