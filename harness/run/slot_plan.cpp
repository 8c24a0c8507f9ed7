#include "harness/run/slot_plan.hpp"

#include <cstring>

namespace espgrade {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

void append(std::vector<MemoryRange>& list, const std::vector<MemoryRange>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

/// The ranges of a buffer that holds `data`, or its blank word if `data` is empty. If the buffer
/// ends within a word, the rest of that word belongs to the guard band.
std::vector<MemoryRange> exact_ranges(const PlacedBuffer& buffer, ByteView data,
                                      const StoreInKeeper& store) {
    const std::size_t words = buffer.bytes / word_bytes;
    const std::size_t whole_bytes = words * word_bytes;
    std::vector<MemoryRange> ranges;
    if (words > 0) {
        ranges.push_back(
            data.empty() ? MemoryRange{buffer.offset, words, Content::one_word, buffer.blank_word}
                         : MemoryRange{buffer.offset, words, Content::same_words, 0,
                                       store(data.first(whole_bytes))});
    }
    if (whole_bytes < buffer.bytes) {
        std::uint32_t last = guard_word;
        std::memcpy(
            &last, data.empty() ? static_cast<const void*>(&buffer.blank_word) : &data[whole_bytes],
            buffer.bytes - whole_bytes);
        ranges.push_back({buffer.offset + whole_bytes, 1, Content::one_word, last});
    }
    return ranges;
}

/// Checks the guard band's bytes in the word in which an output ends.
MemoryRange rest_of_last_word(const PlacedBuffer& placed, const StoreInKeeper& store) {
    std::vector<Interval<std::uint8_t>> bytes;
    for (std::size_t at = placed.end(); at % word_bytes != 0; ++at) {
        const auto guard = static_cast<std::uint8_t>(guard_word >> (8 * (at % word_bytes)));
        bytes.push_back({guard, guard});
    }
    return {.offset = placed.end(),
            .elements = bytes.size(),
            .content = Content::intervals,
            .source = store(std::as_bytes(std::span(bytes))),
            .format = NumberFormat::uint8};
}

/// The plan for one buffer's territory.
SlotPlan plan_buffer(const Problem& problem, const Layout& layout, std::size_t index,
                     const StoreInKeeper& store) {
    const CaseBuffer& buffer = problem.test_case.buffers[index];
    const PlacedBuffer& placed = layout.buffers.at(index);
    const std::size_t words = (placed.bytes + word_bytes - 1) / word_bytes;
    const auto guard_band = [](std::size_t start, std::size_t end) {
        return MemoryRange{start, (end - start) / word_bytes, Content::one_word, guard_word};
    };
    SlotPlan plan;
    const Territory territory = layout.territory(index);
    plan.blanks =
        plan.surroundings = {guard_band(territory.start, placed.offset),
                             guard_band(placed.offset + words * word_bytes, territory.end)};

    const ByteView input = problem.inputs[index];
    const std::vector<MemoryRange> before = exact_ranges(placed, input, store);
    append(input.empty() ? plan.blanks : plan.inputs, before);
    if (buffer.role == BufferRole::input) {
        append(plan.surroundings, before);
    }
    if (!buffer.is_output()) {
        return plan;
    }
    if (const ByteView expected = problem.expected[index];
        !expected.empty() && !buffer.type.is_structure()) {
        plan.outputs.push_back({.offset = placed.offset,
                                .elements = buffer.numbers(),
                                .content = Content::intervals,
                                .source = store(expected),
                                .format = buffer.type.format});
    }
    if (placed.end() % word_bytes != 0) {
        plan.surroundings.push_back(rest_of_last_word(placed, store));
    }
    if (problem.check) {
        plan.mirrored.push_back({placed.offset, words});
    }
    return plan;
}

} // namespace

SlotPlan plan_slot(const Problem& problem, const Layout& layout, const StoreInKeeper& store) {
    SlotPlan plan;
    for (std::size_t b = 0; b < layout.count; ++b) {
        const SlotPlan own = plan_buffer(problem, layout, b, store);
        for (const auto list : {&SlotPlan::blanks, &SlotPlan::inputs, &SlotPlan::outputs,
                                &SlotPlan::surroundings, &SlotPlan::mirrored}) {
            for (MemoryRange range : own.*list) {
                range.is_on_host = layout.buffers.at(b).is_on_host;
                (plan.*list).push_back(range);
            }
        }
    }
    return plan;
}

SlotPlan as_decoy(SlotPlan plan) {
    plan.outputs.clear();
    plan.mirrored.clear();
    plan.surroundings = plan.blanks;
    append(plan.surroundings, plan.inputs);
    return plan;
}

} // namespace espgrade
