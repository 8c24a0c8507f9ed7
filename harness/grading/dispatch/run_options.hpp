#pragma once

#include "harness/compile/platform.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/parallel.hpp"

namespace espgrade {

/// How to run student code.
struct RunOptions {
    PlatformChoice platform;
    int jobs = 0; ///< One for each core if 0.

    [[nodiscard]] int cores() const { return jobs > 0 ? jobs : usable_cores(); }
};

/// The command line that has this program run one of its commands, with the same `choice`.
Words own_command(const std::string& name, const PlatformChoice& choice);

} // namespace espgrade
