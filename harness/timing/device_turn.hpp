#pragma once

#include "harness/build/platform.hpp"
#include "harness/support/file_lock.hpp"

namespace espgrade {

/// A turn on the platform's GPU or processor, among all threads, processes and users of espgrade.
/// Checks share the device; a timing has it alone. The emulator times nothing, and takes no turns.
class DeviceTurn {
public:
    DeviceTurn(const Platform& platform, LockMode mode, const Notify& notify);

private:
    std::optional<FileLock> room_;
};

} // namespace espgrade
