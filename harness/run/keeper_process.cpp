#include "harness/run/keeper_process.hpp"

#include "harness/run/worker/messages.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/parallel.hpp"

#include <poll.h>

#include <cstring>
#include <numeric>
#include <random>

namespace espgrade {
namespace {

constexpr std::size_t staging_bytes = 4 * mebibyte;

/// Appends the ranges that each slot has in `part` to `all`, and returns them as one list.
RangeList add_list(std::span<const SlotPlan* const> slots,
                   std::vector<MemoryRange> SlotPlan::* part, std::size_t slot_bytes,
                   std::vector<MemoryRange>& all) {
    RangeList list;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        for (MemoryRange range : slots[slot]->*part) {
            range.offset += slot * slot_bytes;
            range.first_chunk = std::exchange(list.chunks, list.chunks + range.chunks());
            all.push_back(range);
            ++list.count;
        }
    }
    return list;
}

} // namespace

std::size_t slots_for(std::size_t calls) { return calls == 1 ? 1 : calls + (calls + 3) / 4; }

KeeperProcess::KeeperProcess(const Platform& platform)
    : scratch_(platform.runtime.work_folder()), staging_(staging_bytes),
      signals_region_(sizeof(BurstSignals)), is_on_card_(platform.backend->is_gpu) {
    const Backend& backend = *platform.backend;
    Words command{platform.runtime.file("keeper")};
    if (backend.is_gpu) {
        command = command + Words{cuda_driver, platform.runtime.file("keeper.fatbin")};
    }
    Words environment{"CUDA_CACHE_DISABLE=1", "CUDA_DEVICE_MAX_CONNECTIONS=1"};
    // OpenCL's device need not be CUDA's first.
    if (platform.opencl) {
        environment.push_back("CUDA_VISIBLE_DEVICES=" + platform.opencl->device.uuid);
    }
    constexpr std::size_t unlimited = std::numeric_limits<std::int64_t>::max();
    {
        auto [ours, theirs] = socket_pair();
        channel_ = std::move(ours);
        process_ = platform.sandbox.start(
            {.command = command,
             .role = Role::loader,
             .scratch = scratch_.path(),
             .limits = {.memory_bytes = unlimited, .file_bytes = unlimited},
             .environment = environment,
             .descriptors = {theirs.get(), staging_.descriptor(), signals_region_.descriptor()},
             .uses_gpu = backend.is_gpu});
    }
    free_bytes_ = await_reply().bytes;
}

BurstSignals& KeeperProcess::signals() const {
    return *reinterpret_cast<BurstSignals*>(signals_region_.bytes().data());
}

std::optional<KeeperReply> KeeperProcess::receive_reply(Seconds patience, Descriptor* attached) {
    if (!await_readable(channel_, after(patience))) {
        return std::nullopt;
    }
    KeeperReply reply;
    if (!receive_with_descriptor(channel_.get(), reply, attached)) {
        throw MachineError("espgrade's timing process (the keeper) ended: " +
                           process_->finish(after(Seconds(1))).output);
    }
    if (reply.failure[0] != '\0') {
        throw MachineError(std::string("espgrade's timing process (the keeper) failed: ") +
                           reply.failure.data());
    }
    return reply;
}

KeeperReply KeeperProcess::await_reply(Descriptor* attached) {
    constexpr Seconds patience{120};
    if (const std::optional<KeeperReply> reply = receive_reply(patience, attached)) {
        return *reply;
    }
    throw MachineError("espgrade's timing process (the keeper) does not answer");
}

KeeperReply KeeperProcess::ask(const KeeperCommand& command, Descriptor* attached) {
    send_with_descriptor(channel_.get(), command);
    return await_reply(attached);
}

const void* KeeperProcess::store_bytes(std::span<const std::byte> data) {
    // One allocation on the card takes longer than copying a small problem does.
    constexpr std::size_t least_allocation = 64 * mebibyte;
    constexpr std::size_t alignment = 256;
    const std::size_t bytes = (data.size() + alignment - 1) / alignment * alignment;
    std::byte* address = nullptr;
    if (bytes > least_allocation / 16) {
        address = ask({KeeperTask::allocate, bytes}).address;
    } else {
        if (bytes > spare_.size()) {
            spare_ = {ask({KeeperTask::allocate, least_allocation}).address, least_allocation};
        }
        address = std::exchange(spare_, spare_.subspan(bytes)).data();
    }
    for (const std::span<const std::byte> piece : chunks_of(data, staging_bytes)) {
        std::memcpy(staging_.bytes().data(), piece.data(), piece.size());
        ask({KeeperTask::store, piece.size(), 0, address + (piece.data() - data.data())});
    }
    return address;
}

SlotPlan KeeperProcess::store(const Problem& problem, const Layout& layout) {
    needs_mirror_ |= problem.check != nullptr;
    needs_host_arena_ |=
        is_on_card_ && std::ranges::any_of(layout.all(), &PlacedBuffer::is_on_host);
    return plan_slot(problem, layout, [this](ByteView data) { return store_bytes(data); });
}

SharedArena KeeperProcess::new_arena(std::size_t bytes) {
    std::ranges::fill(signals_region_.bytes(), std::byte{});
    host_arena_ =
        needs_host_arena_ ? std::make_unique<SharedRegion>(bytes, Paging::on_demand) : nullptr;
    send_with_descriptor(
        channel_.get(),
        KeeperCommand{.task = KeeperTask::new_arena, .bytes = bytes, .wants_mirror = needs_mirror_},
        host_arena_ ? host_arena_->descriptor() : -1);
    SharedArena arena;
    arena.bytes = await_reply(&arena.descriptor).bytes;
    return arena;
}

void KeeperProcess::lower_signals() {
    signals().go.lower();
    signals().done.lower();
}

void KeeperProcess::start_burst(std::span<const SlotPlan* const> calls, const SlotPlan& decoy,
                                std::size_t slot_bytes, Filling filling) {
    const SlotPlan untouched = as_decoy(decoy);
    std::vector<const SlotPlan*> slots(slots_for(calls.size()), &untouched);
    slot_bytes_ = slot_bytes;
    call_slots_.resize(slots.size());
    std::iota(call_slots_.begin(), call_slots_.end(), 0);
    std::ranges::shuffle(call_slots_, std::mt19937_64(fresh_seed()));
    call_slots_.resize(calls.size());

    KeeperCommand command{.task = KeeperTask::burst, .seed = fresh_seed(), .filling = filling};
    for (std::size_t call = 0; call < calls.size(); ++call) {
        slots[command.slots.at(call) = call_slots_[call]] = calls[call];
    }
    std::vector<MemoryRange> all;
    command.lists = {add_list(slots, &SlotPlan::blanks, slot_bytes, all),
                     add_list(slots, &SlotPlan::inputs, slot_bytes, all),
                     add_list(slots, &SlotPlan::outputs, slot_bytes, all),
                     add_list(slots, &SlotPlan::surroundings, slot_bytes, all),
                     add_list(slots, &SlotPlan::mirrored, slot_bytes, all)};
    const std::span<const std::byte> staged = std::as_bytes(std::span(all));
    if (staged.size() > staging_bytes) {
        throw MachineError("a series of timed calls has more buffers than espgrade's timing "
                           "process (the keeper) can take");
    }
    std::ranges::copy(staged, staging_.bytes().begin());
    send_with_descriptor(channel_.get(), command);
    // The paused worker has to be woken as soon as the clock runs.
    const Wait wait = is_on_card_ && usable_cores() > 1 ? Wait::spinning : Wait::sleeping;
    for (pollfd keeper{channel_.get(), POLLIN, 0}; filling == Filling::while_paused &&
                                                   !signals().go.await_briefly(wait) &&
                                                   poll(&keeper, 1, 0) <= 0;) {
        throw_if_interrupted();
    }
}

std::optional<BurstFault> KeeperProcess::fault_of(const WrongElement& element) const {
    if (element.bytes == 0) {
        return std::nullopt;
    }
    const std::size_t slot = element.offset / slot_bytes_;
    BurstFault fault{std::nullopt, slot * slot_bytes_, element};
    if (const auto found = std::ranges::find(call_slots_, slot); found != call_slots_.end()) {
        fault.call = found - call_slots_.begin();
    }
    return fault;
}

std::optional<BurstResult> KeeperProcess::end_burst(Seconds patience) {
    signals().done.raise();
    const std::optional<KeeperReply> reply = receive_reply(patience);
    if (!reply) {
        return std::nullopt;
    }
    const auto& [seconds, wrong, returned] = reply->reading;
    return BurstResult{Seconds(seconds),
                       fault_of(wrong.in_output),
                       fault_of(wrong.elsewhere),
                       {returned.begin(), returned.begin() + call_slots_.size()}};
}

void KeeperProcess::fetch(KeeperTask task, std::size_t offset, std::span<std::byte> to) {
    const std::scoped_lock lock(fetching_);
    for (const std::span<std::byte> piece : chunks_of(to, staging_bytes)) {
        ask({task, piece.size(), offset + (piece.data() - to.data())});
        std::memcpy(piece.data(), staging_.bytes().data(), piece.size());
    }
}

Outputs KeeperProcess::fetch_mirrored(std::size_t call, const Layout& layout) {
    Outputs outputs(layout.count);
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers.at(b);
        outputs[b].resize(placed.is_output ? placed.bytes : 0);
        fetch(KeeperTask::fetch_mirror, call_slots_.at(call) * slot_bytes_ + placed.offset,
              outputs[b]);
    }
    return outputs;
}

bool KeeperProcess::fetch_slot(const BurstFault& fault, const Layout& layout,
                               std::span<std::byte> to) {
    for (std::size_t b = 0; b < layout.count; ++b) {
        const auto [start, end] = layout.territory(b);
        if (host_arena_ && layout.buffers.at(b).is_on_host) {
            std::ranges::copy(host_arena_->bytes().subspan(fault.slot_offset + start, end - start),
                              &to[start]);
        } else {
            fetch(KeeperTask::fetch, fault.slot_offset + start, to.subspan(start, end - start));
        }
    }
    const WrongElement& element = fault.element;
    std::byte* const place = &to[element.offset - fault.slot_offset];
    const bool has_changed = std::memcmp(place, &element.value, element.bytes) != 0;
    std::memcpy(place, &element.value, element.bytes);
    return has_changed;
}

} // namespace espgrade
