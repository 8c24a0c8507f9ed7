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

void add_buffer(const Problem& problem, std::size_t index, const PlacedBuffer& placed,
                const StoreInKeeper& store, SlotPlan& plan) {
    const CaseBuffer& buffer = problem.test_case.buffers[index];
    const ByteView input = problem.inputs[index];
    const std::vector<MemoryRange> before = exact_ranges(placed, input, store);
    append(input.empty() ? plan.blanks : plan.inputs, before);
    if (buffer.role == BufferRole::input) {
        append(plan.surroundings, before);
    } else if (buffer.is_output() && buffer.type.kind == ElementKind::real) {
        const bool is_float = buffer.type.bytes == sizeof(float);
        plan.outputs.push_back({placed.offset, buffer.elements(),
                                is_float ? Content::float_intervals : Content::double_intervals, 0,
                                store(problem.expected[index])});
    } else if (buffer.is_output()) {
        append(plan.outputs, exact_ranges(placed, problem.expected[index], store));
    }
}

} // namespace

SlotPlan plan_slot(const Problem& problem, const Layout& layout, const StoreInKeeper& store) {
    SlotPlan plan;
    std::size_t guard_start = 0;
    const auto guard_up_to = [&](std::size_t guard_end) {
        const MemoryRange band{guard_start, (guard_end - guard_start) / word_bytes,
                               Content::one_word, guard_word};
        plan.blanks.push_back(band);
        plan.surroundings.push_back(band);
    };
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers.at(b);
        guard_up_to(placed.offset);
        add_buffer(problem, b, placed, store, plan);
        guard_start = (placed.end() + word_bytes - 1) / word_bytes * word_bytes;
    }
    guard_up_to(layout.end);
    return plan;
}

SlotPlan as_decoy(SlotPlan plan) {
    plan.outputs.clear();
    plan.surroundings = plan.blanks;
    append(plan.surroundings, plan.inputs);
    return plan;
}

} // namespace espgrade
