#include "harness/judge/problem_cache.hpp"

#include "harness/judge/gpu_solver.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/parallel.hpp"

#include <fmt/core.h>

namespace espgrade {

ProblemCache::ProblemCache(const Platform& platform, const Assignment& assignment, Seeds seeds)
    : platform_(platform), assignment_(assignment), seeds_(std::move(seeds)),
      task_program_(platform, assignment.limits) {}

void ProblemCache::change_timed_seed(std::string seed) {
    const std::scoped_lock lock(mutex_);
    seeds_.timed = std::move(seed);
    std::erase_if(entries_, [&](const auto& entry) {
        return std::ranges::count(assignment_.cases.timed, entry.first.first, &Case::name) > 0;
    });
}

std::uint64_t ProblemCache::seed_of(const Case& test_case, int variant) {
    const std::scoped_lock lock(mutex_);
    return seed_from({assignment_.cases.is_timed(test_case) ? seeds_.timed : seeds_.checked,
                      test_case.name, std::to_string(variant)});
}

Problem ProblemCache::inputs_alone(const Case& test_case) {
    return task_program_.make_inputs(test_case, seed_of(test_case, 0));
}

Problem ProblemCache::make(const Case& test_case, int variant, GpuSolver& gpu) {
    const std::uint64_t seed = seed_of(test_case, variant);
    if (test_case.is_small || !platform_.has_reference(platform_.backend->exact_reference)) {
        return task_program_.make_problem(test_case, seed);
    }
    Problem problem = task_program_.make_problem(
        test_case, seed, [&](const Problem& unsolved) { return gpu.solve(unsolved); });
    if (variant == 0 || can_be_sampled(test_case)) {
        if (const auto element = cross_check(task_program_, problem, fresh_seed())) {
            throw TaskFailure(fmt::format("the task's expected.cu and task.cpp disagree at {} of "
                                          "case {}",
                                          *element, test_case.name));
        }
    }
    return problem;
}

SharedProblem ProblemCache::find_or_make(const Case& test_case, int variant, GpuSolver& gpu) {
    const std::shared_ptr<Entry> kept = [&] {
        const std::scoped_lock lock(mutex_);
        return entries_.try_emplace({test_case.name, variant}, std::make_shared<Entry>())
            .first->second;
    }();
    Entry& entry = *kept;
    const std::scoped_lock lock(entry.mutex);
    if (!entry.problem && entry.failure.empty()) {
        try {
            entry.problem = std::make_shared<const Problem>(make(test_case, variant, gpu));
        } catch (const TaskFailure& failure) {
            // Otherwise a task that hangs would be waited for once for each student.
            entry.failure = failure.what();
        }
    }
    if (!entry.problem) {
        throw TaskFailure(entry.failure);
    }
    return entry.problem;
}

std::vector<SharedProblem> ProblemCache::find_or_make(const Wanted& wanted) {
    constexpr int most_jobs = 8;
    std::vector<Case> cases;
    for (const auto& [test_case, variant] : wanted) {
        if (cases.empty() || cases.back().name != test_case->name) {
            cases.push_back(*test_case);
        }
    }
    GpuSolver gpu(platform_, assignment_.limits, cases);
    std::vector<SharedProblem> problems(wanted.size());
    for_each_parallel(wanted.size(), std::min(usable_cores(), most_jobs), [&](std::size_t i) {
        throw_if_interrupted();
        problems[i] = find_or_make(*wanted[i].first, wanted[i].second, gpu);
    });
    return problems;
}

SharedProblem ProblemCache::solved(const Case& test_case, int variant) {
    GpuSolver gpu(platform_, assignment_.limits, {&test_case, 1});
    return find_or_make(test_case, variant, gpu);
}

std::vector<SharedProblem> ProblemCache::variants(const Case& test_case, int count) {
    Wanted wanted;
    for (int variant = 0; variant < count; ++variant) {
        wanted.emplace_back(&test_case, variant);
    }
    return find_or_make(wanted);
}

void ProblemCache::prepare_large(int timed_variants) {
    const std::vector<Case> large = large_cases(assignment_);
    Wanted wanted;
    for (const Case& test_case : large) {
        wanted.emplace_back(&test_case, 0);
    }
    for (const Case& test_case : assignment_.cases.timed) {
        for (int variant = 0; variant < timed_variants; ++variant) {
            wanted.emplace_back(&test_case, variant);
        }
    }
    find_or_make(wanted);
}

} // namespace espgrade
