#include "harness/emulator/request_cost.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace espgrade::emulator {
namespace {

int rounded_up(int whole, int part) { return (whole + part - 1) / part; }

/// For the words that `bytes` has in the request's pieces.
RequestCost bank_passes(const ByteSet& request, const ByteSet& bytes) {
    constexpr int banks = 32;
    std::array<int, banks> words_in_bank{};
    int words = 0;
    for (const auto& [number, own] : request.pieces()) {
        for (unsigned word = 0; word < 4; ++word) {
            if ((bytes.piece(number) >> 4 * word & 0xf) != 0) {
                ++words_in_bank[(4 * number + word) % banks];
                ++words;
            }
        }
    }
    return {std::ranges::max(words_in_bank), rounded_up(words, banks)};
}

} // namespace

void ByteSet::add(Extent extent) {
    for (const std::uintptr_t end = extent.address + extent.bytes; extent.address < end;) {
        const std::size_t offset = extent.address % piece_bytes;
        const std::size_t count = std::min(piece_bytes - offset, end - extent.address);
        pieces_[extent.address / piece_bytes] |= ((1U << count) - 1) << offset;
        extent.address += count;
    }
}

unsigned ByteSet::piece(std::uintptr_t number) const {
    const auto found = pieces_.find(number);
    return found != pieces_.end() ? found->second : 0;
}

RequestCost global_cost(const ByteSet& request, const ByteSet& nearby) {
    std::set<std::uintptr_t> sectors;
    for (const auto& [number, own] : request.pieces()) {
        sectors.insert(number / 2);
    }
    int used_bytes = 0;
    for (const std::uintptr_t sector : sectors) {
        used_bytes += std::popcount(nearby.piece(2 * sector) << 16 | nearby.piece(2 * sector + 1));
    }
    const auto taken = static_cast<int>(sectors.size());
    const int needed = rounded_up(used_bytes, 32);
    // Short rows that start in the middle of a sector alone can double the count.
    return {taken, taken > 2 * needed ? needed : taken};
}

RequestCost shared_cost(const ByteSet& request, const ByteSet& nearby) {
    const RequestCost alone = bank_passes(request, request);
    const RequestCost joined = bank_passes(request, nearby);
    return alone.taken >= 2 * alone.needed && joined.taken >= 2 * joined.needed
               ? alone
               : RequestCost{alone.needed, alone.needed};
}

RequestCost atomic_cost(std::span<const Extent> lanes) {
    constexpr int fewest_that_matter = 4;
    std::map<std::uintptr_t, int> lanes_at;
    int most = 0;
    for (const Extent& lane : lanes) {
        most = std::max(most, ++lanes_at[lane.address]);
    }
    return {most, most >= fewest_that_matter ? 1 : most};
}

} // namespace espgrade::emulator
