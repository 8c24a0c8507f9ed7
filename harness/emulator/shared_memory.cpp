#include "harness/emulator/access.hpp"

#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace espgrade::emulator {
namespace {

struct Hazard {
    Relation relation = Relation::ordered;
    SharedUse earlier;
    bool earlier_wrote = false;

    [[nodiscard]] const char* code() const {
        return relation == Relation::other_warp ? "race" : "warp_race";
    }
};

/// A write that nothing orders after an earlier access. It races only if its value is another.
struct SuspectWrite {
    Access access;
    const Buffer* buffer;
    const std::byte* cell;
    Hazard hazard;
};

std::vector<SuspectWrite> suspects;
std::vector<Buffer*> known_arrays;

bool is_of_this_block(const SharedUse& use) { return use.stamp.time >= ordering.block_start; }

bool is_since_last_barrier(const SharedUse& use) {
    return use.stamp.time >= std::max(ordering.block_start, ordering.last_barrier);
}

std::uint32_t value_of(const std::byte* cell, const Buffer& buffer) {
    std::uint32_t word = 0;
    if (buffer.cell_bytes == 1) {
        return std::to_integer<std::uint32_t>(*cell);
    }
    std::memcpy(&word, cell, sizeof word);
    return word;
}

void report_race(const Access& access, const Buffer& buffer, const Hazard& hazard) {
    const bool across_warps = hazard.relation == Relation::other_warp;
    report(hazard.code(),
           fmt::format("{} race in shared memory: nothing orders the {} of {} at {{0}} by {} and "
                       "the {} at {{1}} by that block's thread {}. Is {} missing between them?",
                       across_warps ? "Threads" : "Lanes of one warp",
                       access.writes() ? "write" : "read", buffer.name, running_thread(),
                       hazard.earlier_wrote ? "write" : "read", hazard.earlier.stamp.thread,
                       across_warps ? "a barrier" : "__syncwarp() or a barrier"),
           access.site, hazard.earlier.site);
}

/// Cells stand for words until something smaller is accessed.
void fit_cells(const Access& access, Buffer& buffer) {
    if (buffer.last_launch == 0) {
        known_arrays.push_back(&buffer);
    }
    if (buffer.last_launch != ordering.launch_start) {
        buffer.last_launch = ordering.launch_start;
        buffer.cells.resize((buffer.bytes + buffer.cell_bytes - 1) / buffer.cell_bytes);
    }
    if (buffer.cell_bytes > 1 && (buffer.offset_of(access.address) | access.bytes) % 4 != 0) {
        settle_shared_write();
        std::vector<SharedCell> bytes(buffer.bytes);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            SharedCell& cell = bytes[i] = buffer.cells[i / 4];
            for (SharedUse* use : {&cell.first_write, &cell.first_read, &cell.last_read}) {
                use->value = use->value >> (8 * (i % 4)) & 0xff;
            }
        }
        buffer.cells = std::move(bytes);
        buffer.cell_bytes = 1;
    }
}

/// Compares an access with an earlier one of the same cell.
void look_for_race(const Access& access, const Buffer& buffer, const std::byte* cell,
                   const SharedUse& earlier, bool earlier_wrote) {
    if (!is_since_last_barrier(earlier) || (access.use == Use::atomic && earlier.is_atomic)) {
        return;
    }
    const Hazard hazard{ordering.relation_to(earlier.stamp), earlier, earlier_wrote};
    if (hazard.relation == Relation::ordered || !is_unreported(hazard.code())) {
        return;
    }
    if (access.writes()) {
        suspects.push_back({access, &buffer, cell, hazard});
    } else {
        report_race(access, buffer, hazard);
    }
}

void track_cell(const Access& access, const Buffer& buffer, std::byte* memory, SharedCell& cell) {
    if (!is_of_this_block(cell.write) && access.use != Use::write) {
        std::memset(memory, filling_byte(new_memory), buffer.cell_bytes);
    }
    const SharedUse use{ordering.now(), access.site, value_of(memory, buffer),
                        access.use == Use::atomic};
    cell.write.value = use.value;
    look_for_race(access, buffer, memory, cell.write, true);
    if (!access.writes()) {
        cell.first_read = is_since_last_barrier(cell.first_read) ? cell.first_read : use;
        cell.last_read = use;
        return;
    }
    look_for_race(access, buffer, memory, cell.first_write, true);
    look_for_race(access, buffer, memory, cell.first_read, false);
    look_for_race(access, buffer, memory, cell.last_read, false);
    cell.first_write = is_since_last_barrier(cell.first_write) ? cell.first_write : cell.write;
    cell.write = use;
}

} // namespace

void track_shared(const Access& access, Buffer& buffer) {
    if (access.writes()) {
        settle_shared_write();
    }
    fit_cells(access, buffer);
    const std::size_t offset = buffer.offset_of(access.address);
    const int shift = buffer.cell_bytes == 1 ? 0 : 2;
    bool was_written = false;
    for (std::size_t i = offset >> shift; i < (offset + access.bytes) >> shift; ++i) {
        was_written |= is_of_this_block(buffer.cells[i].write);
        track_cell(access, buffer, buffer.start + (i << shift), buffer.cells[i]);
    }
    if (!was_written && access.use != Use::write && is_unreported("unwritten_shared")) {
        report("unwritten_shared",
               fmt::format("{{0}}: the {} uses a part of {} that its block has not written. Shared "
                           "memory starts with whatever was left in it.",
                           describe(access, &buffer), buffer.name),
               access.site);
    }
}

void settle_shared_write() {
    for (const auto& [access, buffer, cell, hazard] : suspects) {
        if (value_of(cell, *buffer) != hazard.earlier.value) {
            report_race(access, *buffer, hazard);
        }
    }
    suspects.clear();
}

SharedContents save_shared() {
    SharedContents contents;
    for (Buffer* buffer : known_arrays) {
        if (buffer->last_launch == ordering.launch_start) {
            contents.emplace_back(buffer,
                                  std::vector(buffer->start, buffer->start + buffer->bytes));
        }
    }
    return contents;
}

void restore_shared(const SharedContents& contents) {
    for (const auto& [buffer, bytes] : contents) {
        std::ranges::copy(bytes, buffer->start);
        // Which cells the block had written is not kept, so all count as written.
        std::ranges::fill(buffer->cells, SharedCell{{ordering.now()}});
    }
}

std::size_t shared_bytes_beside(const Buffer& buffer) {
    std::size_t bytes = 0;
    for (const Buffer* other : known_arrays) {
        bytes += other != &buffer && other->last_launch == ordering.launch_start ? other->bytes : 0;
    }
    return bytes;
}

} // namespace espgrade::emulator
