#include "harness/judge/oracle.hpp"

#include "harness/build/compiler.hpp"
#include "harness/judge/reference_call.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/errors.hpp"
#include "reference/comparison.hpp"
#include "reference/molecule.hpp"

#include <fmt/core.h>

#include <cstring>

namespace espgrade {

Oracle::Oracle(const Platform& platform, const Course& course, Seeds seeds)
    : platform_(platform), course_(course), seeds_(std::move(seeds)) {}

std::shared_ptr<const Question> Oracle::find_or_make(const Case& recipe, int variant,
                                                     std::optional<Session>& gpu_reference) {
    Shelf& shelf = recipe.is_small() ? small_ : large_;
    const std::scoped_lock lock(shelf.mutex);
    const std::pair key(recipe.name, variant);
    if (const auto known = shelf.questions.find(key); known != shelf.questions.end()) {
        return known->second;
    }
    const std::vector<Case>& timed = course_.cases.timed;
    const std::string& seed = std::ranges::find(timed, recipe.name, &Case::name) != timed.end()
                                  ? seeds_.timed
                                  : seeds_.checked;
    Question question{
        recipe, make_problem(recipe, seed_from({seed, recipe.name, std::to_string(variant)})), {}};
    if (recipe.is_small() || platform_.target() != Target::gpu) {
        question.expected = exact_map(question.problem);
    } else {
        if (!gpu_reference) {
            gpu_reference.emplace(platform_, course_.limits,
                                  reference_module(platform_, "gpu-exact"), all_cases(course_),
                                  SessionOptions{.floats_per_point = 2});
        }
        const Call call = call_reference(*gpu_reference, question.problem);
        question.expected.resize(recipe.grid.points());
        std::memcpy(question.expected.data(), call.map.data(), call.map.size() * sizeof(float));
        if (const auto index = cross_check(question.problem, question.expected, fresh_seed())) {
            throw MachineError(
                fmt::format("the GPU and the CPU reference disagree at point {} of case {}", *index,
                            recipe.name));
        }
    }
    return shelf.questions[key] = std::make_shared<const Question>(std::move(question));
}

std::shared_ptr<const Question> Oracle::question(const Case& recipe, int variant) {
    std::optional<Session> gpu_reference;
    return find_or_make(recipe, variant, gpu_reference);
}

void Oracle::prepare_large(int timed_variants) {
    std::optional<Session> gpu_reference;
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
