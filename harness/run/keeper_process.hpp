// The harness's end of the keeper, the trusted process that times calls on the card.
//
//   harness ── commands, staging region ── keeper ── its own memory: inputs, expected outputs
//      │                                     ├── arena: a slot of buffers for each call of a burst
//      │                                     └── signals: "go" and "done"
//      └────── requests and reports ────── worker, which maps the arena and the signals
//
// A burst is several calls that are timed together. The arena is the memory that the worker shares
// with the keeper, and a slot is one call's part of it. A decoy is a slot that no call is given.
//
// A clock on the host has to include the upload of the inputs, since the worker could start on them
// as they arrive, and cannot tell the read-back of the outputs from work. Both take far longer than
// a call that is bound by bandwidth. The keeper instead writes the inputs and checks the outputs
// with kernels of its own, which read the card's timer. The arena only ever holds the burst that is
// being timed. Staging later inputs there, in a secret order, would show them before their clock.
//
// A task may keep buffers in the host's memory. They lie in a second arena of the same layout,
// which the keeper's kernels fill and check across the bus while the worker is paused.
//
// A task may judge its outputs in code. The keeper then copies them to a private mirror as the
// clock stops, and the harness fetches them from there.
//
// On the CPU track, the same keeper works in the host's memory with the host's clock.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/run/call_memory.hpp"
#include "harness/run/keeper/protocol.hpp"
#include "harness/run/shared_region.hpp"
#include "harness/run/slot_plan.hpp"
#include <mutex>

namespace espgrade {

/// The number of slots that a burst of so many calls needs, decoys included.
std::size_t slots_for(std::size_t calls);

/// The most bytes that the slots of one burst may take if the host has to hold or to check them
/// all. That is far slower than the card is. A single call may take more.
constexpr std::size_t most_burst_bytes_on_host = std::size_t{320} << 20;

/// A wrong element, and the call whose slot holds it.
struct BurstFault {
    std::optional<std::size_t> call; ///< Empty in a decoy.
    std::size_t slot_offset = 0;
    WrongElement element;
};

struct BurstResult {
    Seconds time{}; ///< Includes the switch between contexts.
    std::optional<BurstFault> wrong_output;
    std::optional<BurstFault> wrong_elsewhere;
    std::vector<std::uint64_t> returned; ///< Each call's return value, when the clock stopped.
};

/// Every method throws a MachineError if the keeper fails.
class KeeperProcess {
public:
    explicit KeeperProcess(const Platform& platform);

    /// The card's free memory when the keeper started.
    [[nodiscard]] std::size_t free_bytes() const { return free_bytes_; }
    /// Copies a problem's inputs and expected outputs to the keeper, for any number of bursts.
    SlotPlan store(const Problem& problem, const Layout& layout);

    /// Each worker needs a new arena, so that it finds nothing that the previous worker has left.
    SharedArena new_arena(std::size_t bytes);
    /// The arena's part in the host's memory. Null unless a GPU's problems need one.
    [[nodiscard]] const SharedRegion* host_arena() const { return host_arena_.get(); }
    [[nodiscard]] int signals_descriptor() const { return signals_region_.descriptor(); }

    /// Call this before asking a worker for a burst.
    void lower_signals();
    /// Starts the clock. The calls get slots in a secret order, and the other slots hold `decoy`.
    /// Code that guesses the next call's buffers, to overlap the calls, thus soon writes into a
    /// decoy. If the worker is paused, this returns only once the clock runs.
    void start_burst(std::span<const SlotPlan* const> calls, const SlotPlan& decoy,
                     std::size_t slot_bytes, Filling filling = Filling::timed);
    /// Stops the clock, unless the worker has done so. Returns nothing if the keeper has not
    /// answered after `patience`, which a worker can cause by lowering the signal again.
    std::optional<BurstResult> end_burst(Seconds patience);

    /// Copies the fault's slot, with the wrong element as the keeper found it. Returns true if that
    /// element has changed since.
    bool fetch_slot(const BurstFault& fault, const Layout& layout, std::span<std::byte> to);

    /// The outputs of a call of the last burst, as they were when the clock stopped. Only for
    /// problems that are judged in code. Any thread may call this.
    Outputs fetch_mirrored(std::size_t call, const Layout& layout);

private:
    [[nodiscard]] BurstSignals& signals() const;

    std::optional<KeeperReply> receive_reply(Seconds patience, Descriptor* attached = nullptr);
    KeeperReply await_reply(Descriptor* attached = nullptr);
    KeeperReply ask(const KeeperCommand& command, Descriptor* attached = nullptr);
    void fetch(KeeperTask task, std::size_t offset, std::span<std::byte> to);
    const void* store_bytes(std::span<const std::byte> data);
    [[nodiscard]] std::optional<BurstFault> fault_of(const WrongElement& element) const;

    ScratchFolder scratch_;
    SharedRegion staging_;
    SharedRegion signals_region_;
    Descriptor channel_;
    std::unique_ptr<Process> process_;
    bool is_on_card_;
    bool needs_host_arena_ = false;
    bool needs_mirror_ = false;
    std::unique_ptr<SharedRegion> host_arena_;
    std::mutex fetching_;
    std::size_t free_bytes_ = 0;
    std::span<std::byte> spare_; ///< Unused memory in the keeper's address space.
    // These describe the burst that is running.
    std::vector<std::uint16_t> call_slots_;
    std::size_t slot_bytes_ = 0;
};

/// A keeper, and the plans of the problems that it holds.
struct KeptProblems {
    explicit KeptProblems(const Platform& platform) : keeper(platform) {}

    /// Stores a problem, unless the keeper has it already. Add all problems before a worker's first
    /// call, because the worker may take the rest of the device's memory. Bursts name it by
    /// `handle`, which need not have the data.
    void add(const SharedProblem& handle, const Problem& problem) {
        if (!plans.contains(handle)) {
            plans.emplace(handle, keeper.store(problem, layout_of(problem)));
        }
    }

    KeeperProcess keeper;
    std::map<SharedProblem, SlotPlan> plans;
};

} // namespace espgrade
