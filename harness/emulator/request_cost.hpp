// The cost of one request: a warp's lanes at one instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>

namespace espgrade::emulator {

struct Extent {
    std::uintptr_t address;
    std::size_t bytes;
};

/// A set of bytes, kept in pieces of the 16 that one instruction can move for a lane.
class ByteSet {
public:
    static constexpr std::size_t piece_bytes = 16;

    void add(Extent extent);
    /// A bit for each byte of the piece with this number.
    [[nodiscard]] unsigned piece(std::uintptr_t number) const;
    [[nodiscard]] const std::map<std::uintptr_t, unsigned>& pieces() const { return pieces_; }

private:
    std::map<std::uintptr_t, unsigned> pieces_;
};

struct RequestCost {
    int taken = 0;
    int needed = 0; ///< The same as `taken`, unless the waste is beyond doubt.
};

// `nearby` has the bytes of this request, and of those beside it in the code. nvcc joins the loads
// of a structure's members, and the cache serves those that it does not, so they are no waste.

/// In sectors of 32 bytes.
RequestCost global_cost(const ByteSet& request, const ByteSet& nearby);
/// In passes through the 32 banks.
RequestCost shared_cost(const ByteSet& request, const ByteSet& nearby);
/// In turns at the most wanted address.
RequestCost atomic_cost(std::span<const Extent> lanes);

} // namespace espgrade::emulator
