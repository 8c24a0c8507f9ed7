#include "harness/run/call_memory.hpp"

#include "harness/support/text.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace espgrade {
namespace {

/// The byte at `offset` in memory that is filled with `word`.
std::byte byte_of(std::uint32_t word, std::size_t offset) {
    return static_cast<std::byte>(word >> (8 * (offset % sizeof word)));
}

void fill_with(std::span<std::byte> memory, std::size_t from, std::size_t to, std::uint32_t word) {
    for (; from < to && from % sizeof word != 0; ++from) {
        memory[from] = byte_of(word, from);
    }
    const std::size_t words = (to - from) / sizeof word;
    if (word == 0) {
        std::memset(memory.data() + from, 0, words * sizeof word);
    } else {
        std::fill_n(reinterpret_cast<std::uint32_t*>(memory.data() + from), words, word);
    }
    for (from += words * sizeof word; from < to; ++from) {
        memory[from] = byte_of(word, from);
    }
}

} // namespace

Layout layout_of(const Case& test_case) {
    Layout layout;
    for (const CaseBuffer& buffer : test_case.buffers) {
        if (buffer.role != BufferRole::returned) {
            PlacedBuffer& placed = layout.buffers.at(layout.count++);
            placed = {.offset = layout.slot_bytes(),
                      .bytes = buffer.bytes(),
                      .has_input = buffer.has_input(),
                      .is_output = buffer.is_output(),
                      .is_replaceable = buffer.role == BufferRole::replaceable,
                      .is_on_host = buffer.is_on_host()};
            set_text(placed.name, buffer.name.c_str());
            layout.end = placed.end() + guard_bytes;
        }
    }
    layout.end = (layout.end + 7) / 8 * 8;
    return layout;
}

void set_returned(const Case& test_case, std::uint64_t returned, Outputs& outputs) {
    if (const CaseBuffer& last = test_case.buffers.back(); last.role == BufferRole::returned) {
        const ByteView bytes = std::as_bytes(std::span(&returned, 1)).first(last.type.bytes);
        outputs.back().assign(bytes.begin(), bytes.end());
    }
}

Layout layout_of(const Problem& problem) {
    Layout layout = layout_of(problem.test_case);
    for (std::size_t b = 0; b < layout.count; ++b) {
        layout.buffers.at(b).blank_word = problem.blank_word(b);
    }
    return layout;
}

std::span<std::byte> CallMemory::buffer(std::size_t index) const {
    return memory_.subspan(layout_.buffers.at(index).offset, layout_.buffers.at(index).bytes);
}

void CallMemory::blank() const {
    std::size_t guard_start = 0;
    for (const PlacedBuffer& placed : layout_.all()) {
        fill_with(memory_, guard_start, placed.offset, guard_word);
        fill_with(memory_, placed.offset, placed.end(), placed.blank_word);
        guard_start = placed.end();
    }
    fill_with(memory_, guard_start, layout_.end, guard_word);
}

void CallMemory::write_inputs() const {
    for (std::size_t b = 0; b < layout_.count; ++b) {
        std::ranges::copy(problem_.inputs[b], buffer(b).data());
    }
}

Outputs CallMemory::outputs(std::uint64_t returned) const {
    Outputs outputs(problem_.test_case.buffers.size());
    for (std::size_t b = 0; b < layout_.count; ++b) {
        if (const std::span<std::byte> bytes = buffer(b); layout_.buffers.at(b).is_output) {
            outputs[b].assign(bytes.data(), bytes.data() + bytes.size());
        }
    }
    set_returned(problem_.test_case, returned, outputs);
    return outputs;
}

std::optional<std::string> CallMemory::stray_write() const {
    const std::span<const PlacedBuffer> all = layout_.all();
    // Each side of a buffer's territory is searched outwards.
    std::optional<std::string> nearest;
    for (std::size_t b = all.size(); b-- > 0;) {
        const CaseBuffer& own = problem_.test_case.buffers[b];
        const auto search = [&](auto offsets, const char* place) {
            const auto hit = std::ranges::find_if(offsets, [&](std::size_t offset) {
                return memory_[offset] != byte_of(guard_word, offset);
            });
            if (!nearest && hit != offsets.end()) {
                const auto bytes = static_cast<std::size_t>(hit - offsets.begin());
                nearest =
                    counted(bytes / own.type.element_bytes() + 1, own.type.name) + place + own.name;
            }
        };
        search(std::views::iota(all[b].end(), layout_.territory(b).end), " past the end of ");
        search(std::views::iota(layout_.territory(b).start, all[b].offset) | std::views::reverse,
               " before the start of ");
    }
    return nearest;
}

std::optional<CallMemory::ChangedInput> CallMemory::changed_input() const {
    for (std::size_t b = 0; b < layout_.count; ++b) {
        const CaseBuffer& own = problem_.test_case.buffers[b];
        const ByteView given = problem_.inputs[b];
        if (own.role == BufferRole::input &&
            std::memcmp(given.data(), buffer(b).data(), given.size()) != 0) {
            const auto changed = std::ranges::mismatch(given, buffer(b)).in1 - given.begin();
            return ChangedInput{own.name,
                                static_cast<std::size_t>(changed) / own.type.element_bytes()};
        }
    }
    return std::nullopt;
}

} // namespace espgrade
