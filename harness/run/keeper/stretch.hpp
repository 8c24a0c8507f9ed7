// What the keeper does to the arena, one stretch of it at a time. The card's kernels and the host
// both compile this, so tests on a machine without a GPU cover the code that decides.
#pragma once

#include "reference/interval.hpp"

#include <cstdint>

namespace espgrade {

/// What a stretch is filled with, or has to hold. Intervals serve only for the second.
enum class Content : std::uint8_t {
    one_word,        ///< Stretch::word, over and over.
    same_words,      ///< The words at Stretch::source. This serves integers and masks of any width.
    float_intervals, ///< Floats, each within its pair of a lowest and a highest at the source.
    double_intervals, ///< The same with doubles.
};

/// Threads share the work by chunks of this many elements.
constexpr std::uint64_t chunk_elements = 2048;

struct MemoryRange {
    std::uint64_t offset = 0;   ///< In bytes, from the arena's start.
    std::uint64_t elements = 0; ///< Doubles for double_intervals, and else 32-bit words.
    Content content = Content::one_word;
    std::uint32_t word = 0;
    const void* source = nullptr;  ///< In the keeper's own memory.
    std::uint64_t first_chunk = 0; ///< How many chunks the stretches before it have.

    [[nodiscard]] ESPGRADE_HOST_DEVICE std::uint64_t chunks() const {
        return (elements + chunk_elements - 1) / chunk_elements;
    }
};

struct StretchList {
    const MemoryRange* stretches = nullptr;
    std::uint64_t count = 0;
    std::uint64_t chunks = 0;

    [[nodiscard]] ESPGRADE_HOST_DEVICE MemoryRange holding(std::uint64_t chunk) const {
        std::uint64_t low = 0;
        for (std::uint64_t high = count; high - low > 1;) {
            const std::uint64_t middle = (low + high) / 2;
            (stretches[middle].first_chunk <= chunk ? low : high) = middle;
        }
        return stretches[low];
    }
};

/// An element as it was when the keeper found it wrong.
struct WrongElement {
    std::uint32_t bytes = 0; ///< 0 if none was found.
    std::uint64_t offset = 0;
    std::uint64_t value = 0;
};

/// One of each kind, as a submission may be forgiven a stray write, but never a wrong output.
struct WrongElements {
    WrongElement in_output;
    WrongElement elsewhere;
};

/// The elements `first`, `first + step` and so on, up to `end`.
struct ElementRange {
    std::uint64_t first;
    std::uint64_t end;
    std::uint64_t step;
};

/// One of `lanes` threads' share of a chunk.
ESPGRADE_HOST_DEVICE inline ElementRange
share_of_chunk(const MemoryRange& stretch, std::uint64_t chunk, unsigned lane, unsigned lanes) {
    const std::uint64_t first = (chunk - stretch.first_chunk) * chunk_elements;
    const std::uint64_t end = first + chunk_elements;
    return {first + lane, end < stretch.elements ? end : stretch.elements, lanes};
}

ESPGRADE_HOST_DEVICE inline void fill(void* arena, const MemoryRange& stretch, ElementRange range) {
    auto* __restrict__ to =
        reinterpret_cast<std::uint32_t*>(static_cast<char*>(arena) + stretch.offset);
    const auto* __restrict__ from = static_cast<const std::uint32_t*>(stretch.source);
    for (std::uint64_t i = range.first; i < range.end; i += range.step) {
        to[i] = stretch.content == Content::one_word ? stretch.word : from[i];
    }
}

template <class Value, class IsRight>
ESPGRADE_HOST_DEVICE WrongElement find_wrong_value(const void* arena, const MemoryRange& stretch,
                                                   ElementRange range, IsRight is_right) {
    const auto* values =
        reinterpret_cast<const Value*>(static_cast<const char*>(arena) + stretch.offset);
    WrongElement wrong;
    // It goes on past a wrong one, since a loop without an exit can load ahead.
    for (std::uint64_t i = range.first; i < range.end; i += range.step) {
        if (const Value value = values[i]; !is_right(value, i)) {
            wrong = {sizeof value, stretch.offset + i * sizeof value};
            __builtin_memcpy(&wrong.value, &value, sizeof value);
        }
    }
    return wrong;
}

template <class Real>
ESPGRADE_HOST_DEVICE WrongElement find_outside_interval(const void* arena,
                                                        const MemoryRange& stretch,
                                                        ElementRange range) {
    const auto* ends = static_cast<const Real*>(stretch.source);
    return find_wrong_value<Real>(arena, stretch, range, [=](Real value, std::uint64_t i) {
        const Real low = ends[2 * i];
        const Real high = ends[2 * i + 1];
        return value >= low && value <= high;
    });
}

ESPGRADE_HOST_DEVICE inline WrongElement find_wrong(const void* arena, const MemoryRange& stretch,
                                                    ElementRange range) {
    if (stretch.content == Content::float_intervals) {
        return find_outside_interval<float>(arena, stretch, range);
    }
    if (stretch.content == Content::double_intervals) {
        return find_outside_interval<double>(arena, stretch, range);
    }
    const auto* words = static_cast<const std::uint32_t*>(stretch.source);
    return find_wrong_value<std::uint32_t>(
        arena, stretch, range, [&](std::uint32_t value, std::uint64_t i) {
            return value == (stretch.content == Content::one_word ? stretch.word : words[i]);
        });
}

/// Checking everything takes long enough for a dishonest worker to go on writing ahead of it. So
/// secret elements of the outputs come first, and take microseconds. This checks one of them.
ESPGRADE_HOST_DEVICE inline WrongElement spot_check(const void* arena, const StretchList& outputs,
                                                    std::uint64_t seed, std::uint64_t number) {
    // The finaliser of SplitMix64.
    std::uint64_t bits = seed + number * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    bits ^= bits >> 31;
    const std::uint64_t chunk = (bits >> 32) % outputs.chunks;
    const MemoryRange stretch = outputs.holding(chunk);
    const ElementRange whole = share_of_chunk(stretch, chunk, 0, 1);
    const std::uint64_t element = whole.first + (bits & 0xffffffff) % (whole.end - whole.first);
    return find_wrong(arena, stretch, {element, element + 1, 1});
}

/// The lists of one burst, in the order in which the keeper works through them.
struct BurstLists {
    StretchList blanks; ///< All that tells the worker nothing, so that no clock runs yet.
    StretchList inputs;
    StretchList outputs;      ///< What the calls have to write.
    StretchList surroundings; ///< What they have to leave as it is.
};

} // namespace espgrade
