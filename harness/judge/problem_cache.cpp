#include "harness/judge/problem_cache.hpp"

#include "harness/judge/gpu_solver.hpp"
#include "harness/judge/problem_files.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/parallel.hpp"

#include <fmt/core.h>

namespace espgrade {

namespace {

/// The memory for the timed problems that are kept. Twice as much may go to those being made.
std::size_t room_for_problems() {
    static const std::size_t room = std::min(usable_memory() / 8, 1024 * mebibyte);
    return room;
}

} // namespace

ProblemCache::ProblemCache(const Platform& platform, const Assignment& assignment, Seeds seeds)
    : platform_(platform), assignment_(assignment), seeds_(std::move(seeds)),
      task_program_(platform, assignment.limits) {}

void ProblemCache::forget(const Case& test_case) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& entry) { return entry.first.first == test_case.name; });
}

void ProblemCache::change_timed_seed(std::string seed) {
    {
        const std::scoped_lock lock(mutex_);
        seeds_.timed = std::move(seed);
    }
    for (const Case& test_case : assignment_.cases.timed) {
        forget(test_case);
    }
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
    if (test_case.is_small || !platform_.has_reference(platform_.backend->exact_reference) ||
        !task_program_.traits(test_case).has_solve) {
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

std::string ProblemCache::file_key(const Case& test_case, int variant) {
    std::call_once(digested_task_, [&] {
        task_digest_ = digest_of({read_file(platform_.task_code(), 256 * mebibyte),
                                  assignment_.task->digest, platform_.backend->exact_reference});
    });
    Words parts{task_digest_, std::to_string(seed_of(test_case, variant)),
                test_case.file ? *test_case.file : ""};
    for (const double number : test_case.numbers) {
        parts.push_back(fmt::format("{}", number));
    }
    return digest_of(parts);
}

Problem ProblemCache::read_or_make(const Case& test_case, int variant, GpuSolver& gpu) {
    if (!uses_files_) {
        return make(test_case, variant, gpu);
    }
    const std::string key = file_key(test_case, variant);
    if (std::optional<Problem> problem = read_problem_file(key, test_case)) {
        task_program_.attach_check(*problem);
        return std::move(*problem);
    }
    const Clock::time_point start = Clock::now();
    Problem problem = make(test_case, variant, gpu);
    // A problem that is as quick to make as to read would only fill the user's disk.
    constexpr double bytes_read_a_second = 400e6;
    const Seconds time_to_read(0.1 +
                               static_cast<double>(test_case.stored_bytes()) / bytes_read_a_second);
    if (Clock::now() - start > time_to_read) {
        write_problem_file(key, problem);
    }
    return problem;
}

int ProblemCache::kept_variants(const Case& test_case) const {
    constexpr std::size_t least = 2;
    constexpr std::size_t most = 4096;
    const std::size_t cases = std::max<std::size_t>(assignment_.cases.timed.size(), 1);
    return static_cast<int>(
        std::clamp(room_for_problems() / cases / (test_case.stored_bytes() + 1), least, most));
}

SharedProblem ProblemCache::find_or_make(const Case& test_case, int variant, GpuSolver& gpu) {
    if (variant >= kept_variants(test_case)) {
        return std::make_shared<const Problem>(make(test_case, variant, gpu));
    }
    const std::shared_ptr<Entry> kept = [&] {
        const std::scoped_lock lock(mutex_);
        return entries_.try_emplace({test_case.name, variant}, std::make_shared<Entry>())
            .first->second;
    }();
    Entry& entry = *kept;
    const std::scoped_lock lock(entry.mutex);
    if (!entry.problem && entry.failure.empty()) {
        try {
            entry.problem = std::make_shared<const Problem>(read_or_make(test_case, variant, gpu));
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

void ProblemCache::solve_each(std::span<const Variant> wanted,
                              const std::function<void(std::size_t, const SharedProblem&)>& use) {
    std::vector<Case> cases;
    std::size_t largest = 1;
    for (const auto& [test_case, number] : wanted) {
        if (cases.empty() || cases.back().name != test_case->name) {
            cases.push_back(*test_case);
            largest = std::max(largest, test_case->stored_bytes());
        }
    }
    GpuSolver gpu(platform_, assignment_.limits, cases);
    const auto jobs = std::clamp<std::size_t>(2 * room_for_problems() / largest, 1, usable_cores());
    for_each_parallel(wanted.size(), static_cast<int>(jobs), [&](std::size_t i) {
        throw_if_interrupted();
        use(i, find_or_make(*wanted[i].test_case, wanted[i].number, gpu));
    });
}

SharedProblem ProblemCache::solved(const Case& test_case, int variant) {
    GpuSolver gpu(platform_, assignment_.limits, {&test_case, 1});
    return find_or_make(test_case, variant, gpu);
}

void ProblemCache::prepare_large(int timed_variants) {
    const std::vector<Case> large = large_cases(assignment_);
    std::vector<Variant> wanted;
    wanted.reserve(large.size());
    for (const Case& test_case : large) {
        wanted.push_back({&test_case, 0});
    }
    for (const Case& test_case : assignment_.cases.timed) {
        for (int variant = 0; variant < std::min(timed_variants, kept_variants(test_case));
             ++variant) {
            wanted.push_back({&test_case, variant});
        }
    }
    solve_each(wanted, [](std::size_t, const SharedProblem&) {});
}

} // namespace espgrade
