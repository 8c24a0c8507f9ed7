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

/// How many bytes of problems are worth making, for all timed cases together. On a GPU they pass
/// through the host, and only the keeper holds them all.
std::size_t bytes_to_make(const Platform& platform, Inputs inputs) {
    const std::size_t most = 1024 * mebibyte * (inputs == Inputs::unseen_but_few ? 3 : 13);
    return platform.backend->is_gpu ? most : std::clamp(usable_memory() / 8, 1024 * mebibyte, most);
}

int longest_burst_on_host(const Case& test_case, int longest) {
    const std::size_t slot_bytes = layout_of(test_case).slot_bytes();
    while (longest > 1 && slots_for(longest) * slot_bytes > most_burst_bytes_on_host) {
        longest /= 2;
    }
    return longest;
}

} // namespace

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
    MemoryForCase memory{bytes_to_make(context_.platform, inputs_) / cases.size()};
    if (kept_ && context_.platform.backend->is_gpu) {

        // The other half of the memory is left for the submission.
        memory.card_bytes = usable_bytes(context_.platform, kept_->keeper) / 2 / cases.size();
    }
    std::map<std::string, CaseProblems> ready;
    for (const Case& test_case : cases) {
        CaseProblems& own = ready[test_case.name];
        own.room = kept_ ? room_for(test_case, memory, samples_) : BurstRoom{samples_ + 1, 1};
        if (context_.assignment.task->has_host_buffers() ||
            context_.problems.task_program().traits(test_case).judges_in_code) {
            own.room.longest = longest_burst_on_host(test_case, own.room.longest);
        }
        if (inputs_ == Inputs::repeated) { // Long bursts need no further problems, so the first
                                           // worker gets room for them at once.
            own.prepared_length = memory.card_bytes ? own.room.longest : 1;
        } else if (!context_.platform.has_yardstick()) {
            // The copy that stands in for a yardstick may be far quicker than solving a problem is.
            constexpr int longest_without_yardstick = 8;
            own.room.longest = std::min(own.room.longest, longest_without_yardstick);
        }
    }
    by_case_ = std::move(ready);
}

KeptProblems* TimedProblems::keeper() {
    if (uses_keeper_ && !kept_) {
        kept_ = std::make_unique<KeptProblems>(context_.platform);
    }
    return kept_.get();
}

void TimedProblems::stop_keeper() {
    kept_.reset();
    for (auto& [name, ready] : by_case_) {
        ready.problems.clear();
    }
}

int TimedProblems::distinct_among(int problems) const {
    return inputs_ == Inputs::repeated ? std::min(problems, 2) : problems;
}

int TimedProblems::problems_wanted(const CaseProblems& ready) const {
    return std::min(ready.room.problems,
                    BurstSchedule::problems_for(samples_, ready.prepared_length));
}

void TimedProblems::make_first() const {
    context_.problems.prepare_large(distinct_among(samples_ + 1));
}

void TimedProblems::add_missing_problems() {
    std::vector<ProblemCache::Variant> missing;
    for (const Case& test_case : context_.assignment.cases.timed) {
        const CaseProblems& ready = by_case_.at(test_case.name);
        for (auto number = static_cast<int>(ready.problems.size());
             number < distinct_among(problems_wanted(ready)); ++number) {
            missing.push_back({&test_case, number});
        }
    }
    std::vector<SharedProblem> made(missing.size());
    std::mutex storing;
    context_.problems.solve_each(missing, [&](std::size_t i, const SharedProblem& problem) {
        made[i] = problem;
        if (kept_) {
            made[i] = without_data(*problem, [&cache = context_.problems, variant = missing[i]] {
                return cache.solved(*variant.test_case, variant.number);
            });
            const std::scoped_lock lock(storing);
            kept_->add(made[i], *problem);
        }
    });
    for (const SharedProblem& problem : made) {
        by_case_.at(problem->test_case.name).problems.push_back(problem);
    }
    for (auto& [name, ready] : by_case_) {
        while (std::ssize(ready.problems) < problems_wanted(ready)) {
            ready.problems.push_back(ready.problems[ready.problems.size() - 2]);
        }
    }
}

WorkerOptions TimedProblems::prepare(std::span<const Case> untimed) {
    WorkerOptions options{.kept = keeper()};
    if (by_case_.empty()) {
        measure_room();
    }
    add_missing_problems();
    const auto make_room = [&](const Case& test_case, int length) {
        options.arena_bytes =
            std::max(options.arena_bytes, slots_for(length) * layout_of(test_case).slot_bytes());
    };
    for (const Case& test_case : untimed) {
        if (const SharedProblem problem = context_.problems.solved(test_case); kept_) {
            kept_->add(problem, *problem);
        }
        make_room(test_case, 1);
    }
    for (const Case& test_case : context_.assignment.cases.timed) {
        make_room(test_case, by_case_.at(test_case.name).prepared_length);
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
    stop_keeper();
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
