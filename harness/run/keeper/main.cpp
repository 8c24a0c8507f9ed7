// Owns the buffers of timed calls, fills and checks them, and holds the clock. It runs no student
// code. harness/run/keeper_process.hpp says why it exists.
//
// usage: keeper                   in the host's memory
//        keeper DRIVER KERNELS    on the card
#include "harness/run/keeper/timing_device.hpp"
#include "harness/run/worker/messages.hpp"
#include "harness/run/worker/shared_memory.hpp"

namespace espgrade {
namespace {

void send_reply(const KeeperReply& reply, const Descriptor& attached = {}) {
    send_with_descriptor(channel_descriptor, reply, attached.get());
}

class Keeper {
public:
    explicit Keeper(std::span<char*> arguments)
        : staging_(map_shared_file(staging_descriptor)),
          signals_(*reinterpret_cast<BurstSignals*>(map_shared_file(signals_descriptor).data())),
          device_(arguments.size() == 3
                      ? card_device(arguments[1], arguments[2], staging_, signals_)
                      : host_device(signals_)) {}

    void serve() {
        send_reply({.bytes = device_->free_bytes()});
        KeeperCommand command;
        for (Descriptor attached; receive_with_descriptor(channel_descriptor, command, &attached);
             attached.reset()) {
            handle(command, attached);
        }
    }

private:
    void handle(const KeeperCommand& command, const Descriptor& attached) {
        KeeperReply reply;
        SharedArena arena;
        switch (command.task) {
        case KeeperTask::allocate:
            reply.address = device_->allocate(command.bytes);
            break;
        case KeeperTask::store:
            device_->store(command.address, staging_.first(command.bytes));
            break;
        case KeeperTask::new_arena:
            arena = device_->new_arena(command.bytes, command.wants_mirror, attached);
            reply.bytes = arena.bytes;
            break;
        case KeeperTask::burst:
            signals_.slots = command.slots;
            reply.reading =
                device_->time_burst(with_ranges(command.lists), command.seed, command.filling);
            break;
        case KeeperTask::fetch:
            device_->fetch(device_->arena().on_device + command.offset,
                           staging_.first(command.bytes));
            break;
        case KeeperTask::fetch_mirror:
            device_->fetch(device_->arena().mirror + command.offset, staging_.first(command.bytes));
            break;
        }
        send_reply(reply, arena.descriptor);
    }

    /// Points the lists at their ranges, which follow each other in the staging region.
    BurstLists with_ranges(BurstLists lists) {
        const MemoryRange* next =
            device_->place_ranges({reinterpret_cast<const MemoryRange*>(staging_.data()),
                                   lists.blanks.count + lists.inputs.count + lists.outputs.count +
                                       lists.surroundings.count + lists.mirrored.count});
        for (RangeList* list :
             {&lists.blanks, &lists.inputs, &lists.outputs, &lists.surroundings, &lists.mirrored}) {
            list->ranges = std::exchange(next, next + list->count);
        }
        return lists;
    }

    std::span<std::byte> staging_;
    BurstSignals& signals_;
    std::unique_ptr<TimingDevice> device_;
};

} // namespace
} // namespace espgrade

int main(int count, char** arguments) {
    using namespace espgrade;
    try {
        Keeper({arguments, static_cast<std::size_t>(count)}).serve();
        _exit(0);
    } catch (const std::exception& error) {
        KeeperReply reply;
        set_text(reply.failure, error.what());
        send_reply(reply);
    }
    _exit(1);
}
