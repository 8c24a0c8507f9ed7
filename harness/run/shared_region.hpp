#pragma once

#include "harness/run/worker/protocol.hpp"
#include "harness/support/descriptor.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace espgrade {

/// The memory that the harness shares with a worker or the keeper. Its size is sealed, so they
/// cannot pull it away from under the harness.
class SharedRegion {
public:
    explicit SharedRegion(std::size_t bytes);
    SharedRegion(const SharedRegion&) = delete;
    SharedRegion& operator=(const SharedRegion&) = delete;
    ~SharedRegion();

    [[nodiscard]] int descriptor() const { return file_.get(); }
    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

    /// Fills the guard bands and zeroes the map.
    void reset(const Layout& layout);
    void write_atoms(std::span<const sAtom> atoms);
    [[nodiscard]] std::span<const float> map(const Layout& layout) const;

    /// Where the call wrote outside the map, in words: "1 float past the end of grid".
    [[nodiscard]] std::optional<std::string> stray_write(const Layout& layout) const;
    [[nodiscard]] std::optional<std::size_t> changed_atom(std::span<const sAtom> atoms) const;

private:
    [[nodiscard]] std::span<std::uint32_t> words(std::size_t from, std::size_t to) const;

    Descriptor file_;
    std::span<std::byte> bytes_;
};

} // namespace espgrade
