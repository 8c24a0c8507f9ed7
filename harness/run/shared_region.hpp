#pragma once

#include "harness/support/descriptor.hpp"

#include <cstdint>
#include <span>

namespace espgrade {

enum class Paging : std::uint8_t { at_once, on_demand };

/// The memory that the harness shares with another process. Its size is sealed, so that process
/// cannot pull it away from under the harness.
class SharedRegion {
public:
    explicit SharedRegion(std::size_t bytes, Paging paging = Paging::at_once);
    SharedRegion(const SharedRegion&) = delete;
    SharedRegion& operator=(const SharedRegion&) = delete;
    ~SharedRegion();

    [[nodiscard]] int descriptor() const { return file_.get(); }
    /// The memory stays, but can be shared with nobody else.
    void close_descriptor() { file_.reset(); }
    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    Descriptor file_;
    std::span<std::byte> bytes_;
};

} // namespace espgrade
