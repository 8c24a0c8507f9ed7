// The CPU track's buffers, for a module that is built with AddressSanitizer.
#pragma once

#include "harness/run/worker/worker.hpp"

namespace espgrade {

/// AddressSanitizer is preloaded into the worker. This class tells it that the guard bands are out
/// of bounds, and sends its first error to the harness as the finding "invalid_access".
class PoisonedBuffers : public Buffers {
public:
    /// Throws if the library is not loaded.
    explicit PoisonedBuffers(std::span<std::byte> region);

    void prepare(const Request& request) override;
};

} // namespace espgrade
