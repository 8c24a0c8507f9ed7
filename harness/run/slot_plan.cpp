#include "harness/run/slot_plan.hpp"

#include "harness/run/worker/protocol.hpp"

#include <cstring>

namespace espgrade {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

void append(std::vector<MemoryRange>& list, const std::vector<MemoryRange>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

/// For a buffer that holds `data`, or its blank word if that is empty. Where the buffer ends within
/// a word, the rest of that word belongs to the guard band.
std::vector<MemoryRange> exact_stretches(const KeptBuffer& buffer, std::span<const std::byte> data,
                                         const StoreInKeeper& store) {
    const std::size_t words = buffer.bytes / word_bytes;
    const std::size_t whole_bytes = words * word_bytes;
    std::vector<MemoryRange> stretches;
    if (words > 0) {
        stretches.push_back(
            data.empty() ? MemoryRange{buffer.offset, words, Content::one_word, buffer.blank_word}
                         : MemoryRange{buffer.offset, words, Content::same_words, 0,
                                       store(data.first(whole_bytes))});
    }
    if (whole_bytes < buffer.bytes) {
        std::uint32_t last = guard_word;
        std::memcpy(
            &last, data.empty() ? static_cast<const void*>(&buffer.blank_word) : &data[whole_bytes],
            buffer.bytes - whole_bytes);
        stretches.push_back({buffer.offset + whole_bytes, 1, Content::one_word, last});
    }
    return stretches;
}

void add_buffer(const KeptBuffer& buffer, const StoreInKeeper& store, SlotPlan& plan) {
    const std::vector<MemoryRange> before = exact_stretches(buffer, buffer.input, store);
    append(buffer.input.empty() ? plan.blanks : plan.inputs, before);
    const auto add_intervals = [&](Content content, std::size_t element_bytes) {
        plan.outputs.push_back(
            {buffer.offset, buffer.bytes / element_bytes, content, 0, store(buffer.expected)});
    };
    switch (buffer.afterwards) {
    case Afterwards::unchanged:
        append(plan.surroundings, before);
        break;
    case Afterwards::anything:
        break;
    case Afterwards::expected_bytes:
        append(plan.outputs, exact_stretches(buffer, buffer.expected, store));
        break;
    case Afterwards::expected_floats:
        add_intervals(Content::float_intervals, sizeof(float));
        break;
    case Afterwards::expected_doubles:
        add_intervals(Content::double_intervals, sizeof(double));
        break;
    }
}

} // namespace

SlotPlan plan_slot(std::span<const KeptBuffer> buffers, std::size_t end,
                   const StoreInKeeper& store) {
    SlotPlan plan;
    std::size_t guard_start = 0;
    const auto guard_up_to = [&](std::size_t guard_end) {
        const MemoryRange band{guard_start, (guard_end - guard_start) / word_bytes,
                               Content::one_word, guard_word};
        plan.blanks.push_back(band);
        plan.surroundings.push_back(band);
    };
    for (const KeptBuffer& buffer : buffers) {
        guard_up_to(buffer.offset);
        add_buffer(buffer, store, plan);
        guard_start = (buffer.offset + buffer.bytes + word_bytes - 1) / word_bytes * word_bytes;
    }
    guard_up_to(end);
    return plan;
}

SlotPlan as_decoy(SlotPlan plan) {
    plan.outputs.clear();
    plan.surroundings = plan.blanks;
    append(plan.surroundings, plan.inputs);
    return plan;
}

} // namespace espgrade
