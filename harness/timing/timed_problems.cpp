#include "harness/timing/timed_problems.hpp"

#include "harness/support/parallel.hpp"

#include <fmt/core.h>

#include <bit>

namespace espgrade {
namespace {

/// The card's free memory, within the course's `card_mib`.
std::size_t usable_bytes(const Platform& platform, const KeeperProcess& keeper) {
    // The keeper's and the worker's contexts count against a limit too.
    constexpr std::size_t for_contexts = 1024 * mebibyte;
    const std::size_t limit = platform.gpu ? platform.gpu->memory_bytes : 0;
    return limit == 0 ? keeper.free_bytes()
                      : std::min(keeper.free_bytes(), limit - std::min(limit / 2, for_contexts));
}

} // namespace

std::size_t room_on_the_host() { return std::max(usable_memory() / 8, 1024 * mebibyte); }

BurstRoom room_for(const Case& test_case, const MemoryForCase& memory, int least_samples) {
    const std::size_t stored = test_case.stored_bytes();
    const std::size_t kept = stored + layout_of(test_case).slot_bytes();
    const auto least = static_cast<std::size_t>(least_samples) + 1;
    const std::size_t host_holds =
        std::max(memory.host_bytes / (memory.card_bytes ? stored : stored + kept), least);
    if (!memory.card_bytes) {
        return burst_room(host_holds);
    }
    // Single calls share one slot. A small card may hold fewer problems than a process would use.
    const std::size_t slot = layout_of(test_case).slot_bytes();
    const std::size_t single_calls =
        (*memory.card_bytes - std::min(slot, *memory.card_bytes)) / stored;
    const std::size_t card_holds =
        std::max(*memory.card_bytes / kept, std::min(single_calls, least));
    constexpr std::size_t two_calls_and_a_warm_up = 3;
    if (const std::size_t needed = std::min(least, two_calls_and_a_warm_up); card_holds < needed) {
        throw MachineError(
            fmt::format("the card has too little free memory for {} problems of case {}", needed,
                        test_case.name));
    }
    return burst_room(std::min(card_holds, host_holds));
}

void TimedProblems::measure_room() {
    const std::vector<Case>& cases = context_.assignment.cases.timed;
    MemoryForCase memory{host_bytes_ / cases.size()};
    if (kept_ && context_.platform.backend->is_gpu) {

        // The other half of the memory is left for the submission.
        memory.card_bytes = usable_bytes(context_.platform, kept_->keeper) / 2 / cases.size();
    }
    std::map<std::string, CaseProblems> ready;
    for (const Case& test_case : cases) {
        ready[test_case.name].room = kept_ ? room_for(test_case, memory, least_samples_)
                                           : BurstRoom{std::numeric_limits<int>::max(), 1};
        // The copy that stands in for a yardstick may be far quicker than solving a problem is.
        if (int& longest = ready[test_case.name].room.longest; !context_.platform.has_yardstick()) {
            constexpr int longest_without_yardstick = 8;
            longest = std::min(longest, longest_without_yardstick);
        }
    }
    by_case_ = std::move(ready);
}

void TimedProblems::start_keeper() {
    if (uses_keeper_ && !kept_) {
        kept_ = std::make_unique<KeptProblems>(context_.platform);
    }
}

WorkerOptions TimedProblems::prepare(int samples, std::span<const Case> untimed) {
    start_keeper();
    if (by_case_.empty()) {
        measure_room();
    }
    WorkerOptions options{.kept = kept_.get()};
    const auto hand_over = [&](std::span<const SharedProblem> problems, int length) {
        if (kept_) {
            std::ranges::for_each(problems, [&](const SharedProblem& one) { kept_->add(one); });
            options.arena_bytes =
                std::max(options.arena_bytes,
                         slots_for(length) * layout_of(problems.front()->test_case).slot_bytes());
        }
    };
    for (const Case& test_case : untimed) {
        hand_over(context_.problems.variants(test_case, 1), 1);
    }
    for (const Case& test_case : context_.assignment.cases.timed) {
        CaseProblems& ready = by_case_.at(test_case.name);
        // Extra rounds get more single calls than the usual ones, but no more bursts.
        const int wanted =
            std::max(samples + 1, BurstSchedule::problems_for(std::min(samples, least_samples_),
                                                              ready.prepared_length));
        ready.problems =
            context_.problems.variants(test_case, std::min(ready.room.problems, wanted));
        hand_over(ready.problems, ready.prepared_length);
    }
    return options;
}

std::span<const SharedProblem> TimedProblems::of(const Case& test_case) const {
    return by_case_.at(test_case.name).problems;
}

BurstSchedule TimedProblems::schedule_for(const Case& test_case) const {
    return {context_.platform.backend->shortest_burst, by_case_.at(test_case.name).room.longest};
}

bool TimedProblems::has_room_for(const Case& test_case, int length) {
    int& prepared = by_case_.at(test_case.name).prepared_length;
    return length <= std::exchange(prepared, std::max(prepared, length));
}

void TimedProblems::limit_bursts(const Case& test_case, int longest) {
    CaseProblems& ready = by_case_.at(test_case.name);
    ready.room.longest =
        std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(longest))),
                   ready.prepared_length, ready.room.longest);
}

void TimedProblems::forget_bursts() {
    kept_.reset();
    for (auto& [name, ready] : by_case_) {
        ready.prepared_length = 1;
    }
}

void TimedProblems::use_keeper(bool is_used) {
    uses_keeper_ = is_used;
    kept_.reset();
    by_case_.clear();
}

} // namespace espgrade
