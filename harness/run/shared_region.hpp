#pragma once

#include "harness/support/descriptor.hpp"

#include <cstdint>
#include <span>

namespace espgrade {

enum class Paging : std::uint8_t { at_once, on_demand };

/// Memory that the harness shares with another process. The size is sealed, so that process cannot
/// shrink the memory and crash the harness.
class SharedRegion {
public:
    explicit SharedRegion(std::size_t bytes, Paging paging = Paging::at_once);
    SharedRegion(const SharedRegion&) = delete;
    SharedRegion& operator=(const SharedRegion&) = delete;
    ~SharedRegion();

    [[nodiscard]] int descriptor() const { return file_.get(); }
    /// The memory stays mapped, but can no longer be shared with a new process.
    void close_descriptor() { file_.reset(); }
    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    Descriptor file_;
    std::span<std::byte> bytes_;
};

} // namespace espgrade
