#pragma once

#include "harness/support/clock.hpp"
#include "harness/support/descriptor.hpp"
#include "harness/support/files.hpp"

#include <cstdint>
#include <functional>

namespace espgrade {

/// Tells the user what is going on.
using Notify = std::function<void(std::string_view)>;

enum class LockMode : std::uint8_t { shared, exclusive };

/// A lock that lasts until this object is destroyed or its process ends. It also holds between
/// threads.
class FileLock {
public:
    /// Calls `on_wait` once, if the wait lasts `quiet_time`. Throws a MachineError.
    FileLock(const fs::path& path, LockMode mode, Seconds quiet_time,
             const std::function<void()>& on_wait);

    /// Exclusive. Empty if another holds it.
    static std::optional<FileLock> if_free(const fs::path& path);

private:
    explicit FileLock(const fs::path& path);
    bool try_to_take(const fs::path& path, LockMode mode);

    Descriptor file_;
};

} // namespace espgrade
