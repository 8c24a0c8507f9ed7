// Owns the buffers of timed calls, fills and checks them, and holds the clock. It runs no student
// code. harness/run/keeper_process.hpp says why it exists.
//
// usage: keeper                   in the host's memory
//        keeper DRIVER KERNELS    on the card
#include "harness/run/keeper/kept_device.hpp"
#include "harness/run/worker/shared_memory.hpp"

#include <cstring>

namespace espgrade {
namespace {

void send_reply(const KeeperReply& reply, const Descriptor& attached = {}) {
    iovec content{const_cast<KeeperReply*>(&reply), sizeof reply};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{.msg_iov = &content, .msg_iovlen = 1};
    if (const int number = attached.get(); attached) {
        const cmsghdr header{CMSG_LEN(sizeof number), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(control.data(), &header, sizeof header);
        std::memcpy(&control[CMSG_LEN(0)], &number, sizeof number);
        message.msg_control = control.data();
        message.msg_controllen = control.size();
    }
    sendmsg(channel_descriptor, &message, MSG_NOSIGNAL);
}

class Keeper {
public:
    explicit Keeper(std::span<char*> arguments)
        : staging_(map_shared_file(staging_descriptor)),
          signals_(*reinterpret_cast<BurstSignals*>(map_shared_file(signals_descriptor).data())),
          device_(arguments.size() == 3 ? kept_card(arguments[1], arguments[2], staging_, signals_)
                                        : kept_host(signals_)) {}

    void serve() {
        send_reply({.bytes = device_->free_bytes()});
        for (KeeperCommand command;
             TEMP_FAILURE_RETRY(recv(channel_descriptor, &command, sizeof command, 0)) ==
             sizeof command;) {
            obey(command);
        }
    }

private:
    void obey(const KeeperCommand& command) {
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
            arena = device_->new_arena(command.bytes);
            reply.bytes = arena.bytes;
            break;
        case KeeperTask::burst:
            signals_.slots = command.slots;
            reply.reading = device_->time_burst(placed(command.lists), command.seed);
            break;
        case KeeperTask::fetch:
            device_->fetch(command.offset, staging_.first(command.bytes));
            break;
        }
        send_reply(reply, arena.descriptor);
    }

    /// The lists, pointing at their stretches.
    BurstLists placed(BurstLists lists) {
        const Stretch* next =
            device_->place_stretches({reinterpret_cast<const Stretch*>(staging_.data()),
                                      lists.blanks.count + lists.inputs.count +
                                          lists.outputs.count + lists.surroundings.count});
        for (StretchList* list :
             {&lists.blanks, &lists.inputs, &lists.outputs, &lists.surroundings}) {
            list->stretches = std::exchange(next, next + list->count);
        }
        return lists;
    }

    std::span<std::byte> staging_;
    BurstSignals& signals_;
    std::unique_ptr<KeptDevice> device_;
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
