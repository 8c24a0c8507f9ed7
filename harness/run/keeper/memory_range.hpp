// How the keeper fills and checks the arena, one range of memory at a time. The card's kernels and
// the host both compile this file, so tests without a GPU cover the code that decides verdicts.
#pragma once

#include "harness/task/number_format.hpp"

#include <cstddef>
#include <cstdint>

namespace espgrade {

/// What a range is filled with, or has to hold. Intervals can only be checked, not filled in.
enum class Content : std::uint8_t {
    one_word,   ///< MemoryRange::word, repeated.
    same_words, ///< The words at MemoryRange::source.
    intervals,  ///< Numbers of MemoryRange::format, each within its Interval at the source.
};

/// Threads share the work by chunks of this many elements.
constexpr std::uint64_t chunk_elements = 2048;

struct MemoryRange {
    std::uint64_t offset = 0;   ///< In bytes, from the arena's start.
    std::uint64_t elements = 0; ///< Numbers for intervals, and else 32-bit words.
    Content content = Content::one_word;
    std::uint32_t word = 0;
    const void* source = nullptr;  ///< In the keeper's own memory.
    std::uint64_t first_chunk = 0; ///< How many chunks the ranges before it have.
    NumberFormat format = NumberFormat::uint32;
    bool is_on_host = false; ///< It lies in Arena::on_host.

    [[nodiscard]] ESPGRADE_HOST_DEVICE std::uint64_t chunks() const {
        return (elements + chunk_elements - 1) / chunk_elements;
    }
};

/// The memory of a burst. All three parts have the same layout.
struct Arena {
    std::byte* on_device = nullptr;
    std::byte* on_host = nullptr; ///< For a GPU task's buffers in the host's memory.
    /// The keeper's private copy of the outputs, as they were when the clock stopped. The task's
    /// checker reads them from there, where the worker cannot change them any more.
    std::byte* mirror = nullptr;

    template <class Value>
    [[nodiscard]] ESPGRADE_HOST_DEVICE Value* start_of(const MemoryRange& range) const {
        return reinterpret_cast<Value*>((range.is_on_host ? on_host : on_device) + range.offset);
    }
    [[nodiscard]] ESPGRADE_HOST_DEVICE std::uint32_t* mirror_of(const MemoryRange& range) const {
        return reinterpret_cast<std::uint32_t*>(mirror + range.offset);
    }
};

struct RangeList {
    const MemoryRange* ranges = nullptr;
    std::uint64_t count = 0;
    std::uint64_t chunks = 0;

    [[nodiscard]] ESPGRADE_HOST_DEVICE MemoryRange range_with_chunk(std::uint64_t chunk) const {
        std::uint64_t low = 0;
        for (std::uint64_t high = count; high - low > 1;) {
            const std::uint64_t middle = (low + high) / 2;
            (ranges[middle].first_chunk <= chunk ? low : high) = middle;
        }
        return ranges[low];
    }
};

/// An element as it was when the keeper found it wrong.
struct WrongElement {
    std::uint32_t bytes = 0; ///< 0 if none was found.
    std::uint64_t offset = 0;
    std::uint64_t value = 0;
};

/// The two kinds are kept apart, because staff may forgive a stray write, but never a wrong output.
struct WrongElements {
    WrongElement in_output;
    WrongElement elsewhere;
};

/// The elements `first`, `first + step` and so on, up to `end`.
struct ElementShare {
    std::uint64_t first;
    std::uint64_t end;
    std::uint64_t step;
};

/// The elements of a chunk that fall to one of `lanes` threads.
ESPGRADE_HOST_DEVICE inline ElementShare
share_of_chunk(const MemoryRange& range, std::uint64_t chunk, unsigned lane, unsigned lanes) {
    const std::uint64_t first = (chunk - range.first_chunk) * chunk_elements;
    const std::uint64_t end = first + chunk_elements;
    return {first + lane, end < range.elements ? end : range.elements, lanes};
}

ESPGRADE_HOST_DEVICE inline void fill(const Arena& arena, const MemoryRange& range,
                                      ElementShare share) {
    auto* __restrict__ to = arena.start_of<std::uint32_t>(range);
    const auto* __restrict__ from = static_cast<const std::uint32_t*>(range.source);
    for (std::uint64_t i = share.first; i < share.end; i += share.step) {
        to[i] = range.content == Content::one_word ? range.word : from[i];
    }
}

ESPGRADE_HOST_DEVICE inline void copy_to_mirror(const Arena& arena, const MemoryRange& range,
                                                ElementShare share) {
    std::uint32_t* __restrict__ to = arena.mirror_of(range);
    const auto* __restrict__ from = arena.start_of<const std::uint32_t>(range);
    for (std::uint64_t i = share.first; i < share.end; i += share.step) {
        to[i] = from[i];
    }
}

template <class Value, class IsRight>
ESPGRADE_HOST_DEVICE WrongElement find_wrong_value(const Arena& arena, const MemoryRange& range,
                                                   ElementShare share, IsRight is_right) {
    const auto* values = arena.start_of<const Value>(range);
    WrongElement wrong;
    // The loop goes on past a wrong element, because a loop without an exit can load ahead.
    for (std::uint64_t i = share.first; i < share.end; i += share.step) {
        if (const Value value = values[i]; !is_right(value, i)) {
            wrong = {sizeof value, range.offset + i * sizeof value};
            __builtin_memcpy(&wrong.value, &value, sizeof value);
        }
    }
    return wrong;
}

template <class Number>
ESPGRADE_HOST_DEVICE WrongElement find_outside_interval(const Arena& arena,
                                                        const MemoryRange& range,
                                                        ElementShare share) {
    const auto* intervals = static_cast<const Interval<Number>*>(range.source);
    return find_wrong_value<Number>(arena, range, share, [=](Number value, std::uint64_t i) {
        const Interval<Number> accepted = intervals[i];
        return accepted.contains(value);
    });
}

ESPGRADE_HOST_DEVICE inline WrongElement find_wrong(const Arena& arena, const MemoryRange& range,
                                                    ElementShare share) {
    if (range.content == Content::intervals) {
        return with_number_type(range.format, [&](auto zero) {
            return find_outside_interval<decltype(zero)>(arena, range, share);
        });
    }
    const auto* words = static_cast<const std::uint32_t*>(range.source);
    return find_wrong_value<std::uint32_t>(
        arena, range, share, [&](std::uint32_t value, std::uint64_t i) {
            return value == (range.content == Content::one_word ? range.word : words[i]);
        });
}

/// One element of the outputs. Going through all of them takes so long that a dishonest worker
/// could go on writing ahead. So some spots are read first, which takes microseconds.
struct Spot {
    MemoryRange range;
    std::uint64_t element;
};

/// So many spots are read, at least.
constexpr unsigned spot_count = 1024;

/// The spot of this number, which a secret seed picks.
ESPGRADE_HOST_DEVICE inline Spot pick_spot(const RangeList& outputs, std::uint64_t seed,
                                           std::uint64_t number) {
    // The finaliser of SplitMix64.
    std::uint64_t bits = seed + number * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    bits ^= bits >> 31;
    const std::uint64_t chunk = (bits >> 32) % outputs.chunks;
    const MemoryRange range = outputs.range_with_chunk(chunk);
    const ElementShare whole = share_of_chunk(range, chunk, 0, 1);
    return {range, whole.first + (bits & 0xffffffff) % (whole.end - whole.first)};
}

ESPGRADE_HOST_DEVICE inline WrongElement spot_check(const Arena& arena, const Spot& spot) {
    return find_wrong(arena, spot.range, {spot.element, spot.element + 1, 1});
}

ESPGRADE_HOST_DEVICE inline std::uint32_t read_spot(const Arena& arena, const Spot& spot) {
    return arena.start_of<const volatile std::uint32_t>(spot.range)[spot.element];
}

/// Puts back what read_spot() gave, once the mirror is complete.
ESPGRADE_HOST_DEVICE inline void restore_spot(const Arena& arena, const Spot& spot,
                                              std::uint32_t word) {
    arena.mirror_of(spot.range)[spot.element] = word;
}

/// The lists of one burst, in the order in which the keeper works through them.
struct BurstLists {
    /// Guard bands and blank outputs. These reveal nothing, so no clock runs yet.
    RangeList blanks;
    RangeList inputs;
    RangeList outputs;      ///< What the calls have to write.
    RangeList surroundings; ///< What the calls must not change.
    RangeList mirrored;     ///< The outputs again, if the task's checker has to see them.
};

} // namespace espgrade
