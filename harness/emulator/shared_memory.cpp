#include "harness/emulator/access.hpp"

#include "harness/emulator/threads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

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

struct SuspectWrite {
    Access access;
    const Buffer* buffer;
    Hazard hazard;
    std::vector<std::byte> before;
};

std::optional<SuspectWrite> suspect;
std::vector<Buffer*> known_arrays;

bool is_of_this_block(const SharedUse& use) { return use.stamp.time >= ordering.block_start; }

void consider(Hazard& worst, const SharedUse& earlier, bool earlier_wrote) {
    if (is_of_this_block(earlier)) {
        if (const Relation relation = ordering.relation_to(earlier.stamp);
            relation > worst.relation) {
            worst = {relation, earlier, earlier_wrote};
        }
    }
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
        std::vector<SharedCell> bytes(buffer.bytes);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = buffer.cells[i / 4];
        }
        buffer.cells = std::move(bytes);
        buffer.cell_bytes = 1;
    }
}

} // namespace

void track_shared(const Access& access, Buffer& buffer) {
    fit_cells(access, buffer);
    const std::size_t offset = buffer.offset_of(access.address);
    const int shift = buffer.cell_bytes == 1 ? 0 : 2;
    const SharedUse use{ordering.now(), access.use == Use::atomic, access.site};
    Hazard hazard;
    bool was_written = false;
    for (SharedCell& cell :
         std::span(buffer.cells).subspan(offset >> shift, access.bytes >> shift)) {
        was_written |= is_of_this_block(cell.write);
        if (!use.is_atomic || !cell.write.is_atomic) {
            consider(hazard, cell.write, true);
        }
        if (access.writes()) {
            consider(hazard, cell.first_read, false);
            consider(hazard, cell.last_read, false);
            cell.write = use;
            continue;
        }
        if (cell.first_read.stamp.time < std::max(ordering.block_start, ordering.last_barrier)) {
            cell.first_read = use;
        }
        cell.last_read = use;
    }

    if (hazard.relation != Relation::ordered && is_unreported(hazard.code())) {
        if (access.writes()) {
            settle_shared_write();
            const std::byte* first = buffer.start + offset;
            suspect = {access, &buffer, hazard, {first, first + access.bytes}};
        } else {
            report_race(access, buffer, hazard);
        }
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
    if (!suspect) {
        return;
    }
    const auto* now = static_cast<const std::byte*>(suspect->access.address);
    if (!std::equal(suspect->before.begin(), suspect->before.end(), now)) {
        report_race(suspect->access, *suspect->buffer, suspect->hazard);
    }
    suspect.reset();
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
