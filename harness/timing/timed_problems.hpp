// Prepares the problems of the timed cases for each worker, and hands them to the keeper if there
// is one.
#pragma once

#include "harness/judge/outcome.hpp"
#include "harness/timing/burst_schedule.hpp"

namespace espgrade {

/// The memory that one timed case may take.
struct MemoryForCase {
    std::size_t host_bytes = 0;
    std::optional<std::size_t> card_bytes{}; ///< Empty if the keeper works in the host's memory.
};

/// Leaves room for `least_samples` calls and a warm-up, unless the card is too small. Throws a
/// MachineError if the card cannot even hold two calls and a warm-up.
BurstRoom room_for(const Case& test_case, const MemoryForCase& memory, int least_samples);

/// Which problems the timed calls get.
enum class Inputs : std::uint8_t {
    /// Each call of a process gets new ones, so that no answer can be remembered.
    unseen,
    /// The same, but in shorter bursts, as somebody waits while the problems are made.
    unseen_but_few,
    /// Two problems take turns. It is for our own code, and for a speed that only its author sees.
    repeated,
};

class TimedProblems {
public:
    /// Every process takes `samples` samples of each case, unless its code is slow.
    TimedProblems(const JudgeContext& context, int samples, Inputs inputs)
        : context_(context), samples_(samples), inputs_(inputs) {}

    /// Makes the first problems, which need no keeper yet. Throws a MachineError.
    void make_first() const;
    /// Makes the problems for the timed cases, and for `untimed`. Returns the options for the next
    /// worker. Throws a MachineError.
    WorkerOptions prepare(std::span<const Case> untimed = {});
    /// The case's problems from prepare(), with the warm-up first.
    [[nodiscard]] std::span<const SharedProblem> of(const Case& test_case) const;

    [[nodiscard]] BurstSchedule schedule_for(const Case& test_case) const;
    /// Returns false if the present worker has no room for bursts of this length. The next worker
    /// will then get that room.
    bool has_room_for(const Case& test_case, int length);
    /// Solved problems are costly, so bursts grow no longer than this from now on.
    void limit_bursts(const Case& test_case, int longest);

    /// Gives back the card's memory that earlier workers' bursts have needed.
    void forget_bursts();

    /// Switches between bursts that the keeper times and single calls that the harness times.
    void use_keeper(bool is_used);
    [[nodiscard]] bool has_keeper_running() const { return kept_ != nullptr; }
    /// Starts the keeper unless it runs already. Null if none is used. Throws a MachineError.
    KeptProblems* keeper();
    /// An idle keeper would hold memory, and other timings would take it for another program on the
    /// card.
    void stop_keeper();

private:
    struct CaseProblems {
        BurstRoom room;
        int prepared_length = 1;
        std::vector<SharedProblem> problems{};
    };

    void measure_room();
    [[nodiscard]] int distinct_among(int problems) const;
    [[nodiscard]] int problems_wanted(const CaseProblems& ready) const;
    void add_missing_problems();

    const JudgeContext& context_;
    int samples_;
    Inputs inputs_;
    bool uses_keeper_ = true;
    std::unique_ptr<KeptProblems> kept_;
    std::map<std::string, CaseProblems> by_case_;
};

} // namespace espgrade
