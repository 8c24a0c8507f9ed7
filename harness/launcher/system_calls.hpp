#pragma once

#include <cstdint>

namespace espgrade {

/// Each closes what Landlock leaves open: signals, sockets, files' attributes, lasting state.
enum class Role : std::uint8_t {
    /// A compiler. It starts helpers, but has no sockets and sends no signals.
    compiler,
    /// The worker, or a sanitizer around it, until a submission is loaded. The GPU driver and the
    /// sanitizer need local sockets.
    loader,
    /// A submission. Threads only: no other process, folder or connection.
    submission,
};

/// Filters all of this process's threads, for good. Throws a std::system_error.
void restrict_system_calls(Role role);

} // namespace espgrade
