#include "harness/judge/problem_cache.hpp"

#include "harness/compile/platform.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/errors.hpp"
#include "reference/comparison.hpp"
#include "reference/molecule.hpp"

#include <fmt/core.h>

#include <cstring>

namespace espgrade {

ProblemCache::ProblemCache(const Platform& platform, const Course& course, Seeds seeds)
    : platform_(platform), course_(course), seeds_(std::move(seeds)) {}

SharedProblem ProblemCache::find_or_make(const Case& recipe, int variant,
                                         std::optional<WorkerProcess>& gpu_reference) {
    Cache& cache = recipe.is_small() ? small_ : large_;
    const std::scoped_lock lock(cache.mutex);
    const std::pair key(recipe.name, variant);
    if (const auto known = cache.problems.find(key); known != cache.problems.end()) {
        return known->second;
    }
    const std::vector<Case>& timed = course_.cases.timed;
    const std::string& seed = std::ranges::find(timed, recipe.name, &Case::name) != timed.end()
                                  ? seeds_.timed
                                  : seeds_.checked;
    SolvedProblem solved{
        recipe, make_problem(recipe, seed_from({seed, recipe.name, std::to_string(variant)})), {}};
    if (recipe.is_small() || platform_.backend->exact_reference.empty()) {
        solved.expected = exact_map(solved.problem);
    } else {
        if (!gpu_reference) {
            gpu_reference.emplace(platform_, course_.limits,
                                  platform_.reference(platform_.backend->exact_reference),
                                  all_cases(course_), WorkerOptions{.floats_per_point = 2});
        }
        const Call call = call_reference(*gpu_reference, solved.problem);
        solved.expected.resize(recipe.grid.points());
        std::memcpy(solved.expected.data(), call.map.data(), call.map.size() * sizeof(float));
        if (const auto index = cross_check(solved.problem, solved.expected, fresh_seed())) {
            throw MachineError(
                fmt::format("the GPU and the CPU reference disagree at point {} of case {}", *index,
                            recipe.name));
        }
    }
    return cache.problems[key] = std::make_shared<const SolvedProblem>(std::move(solved));
}

SharedProblem ProblemCache::solved(const Case& recipe, int variant) {
    std::optional<WorkerProcess> gpu_reference;
    return find_or_make(recipe, variant, gpu_reference);
}

std::vector<SharedProblem> ProblemCache::variants(const Case& recipe, int count) {
    std::optional<WorkerProcess> gpu_reference;
    std::vector<SharedProblem> problems;
    for (int variant = 0; variant < count; ++variant) {
        throw_if_interrupted();
        problems.push_back(find_or_make(recipe, variant, gpu_reference));
    }
    return problems;
}

void ProblemCache::prepare_large(int timed_variants) {
    std::optional<WorkerProcess> gpu_reference;
    for (const Case& recipe : large_cases(course_)) {
        find_or_make(recipe, 0, gpu_reference);
    }
    for (const Case& recipe : course_.cases.timed) {
        for (int variant = 0; variant < timed_variants; ++variant) {
            throw_if_interrupted();
            find_or_make(recipe, variant, gpu_reference);
        }
    }
}

} // namespace espgrade
