#include "reference/cases.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

// Sizes go down as well as up, which catches buffers kept from an earlier call.
std::vector<Case> small_cases_and(Case large) {
    return {
        {"one-point", 1, {1, 0.5F}},
        {"one-atom", 1, {8, 1.0F}},
        {"few-atoms", 3, {17, 0.3F}},
        {"round", 64, {16, 0.5F}},
        {"round-again", 64, {16, 0.5F}},
        {"positive", 31, {15, 0.7F}, Charges::positive},
        {"negative", 127, {13, 0.47F}, Charges::negative},
        {"crowded-point", 513, {1, 0.7F}},
        {"far-apart", 5, {31, 2.9F}},
        {"past-a-warp", 37, {33, 0.7F}},
        {"past-a-block", 1031, {7, 0.3F}},
        {"past-constant-memory", 4099, {5, 0.7F}},
        {"past-16-bits", 65539, {2, 0.9F}},
        {"wide", 2, {65, 0.3F}},
        std::move(large),
    };
}

} // namespace

std::string describe(const Case& recipe) {
    return fmt::format("{} atom{} on {}³ at spacing {:g}", recipe.atom_count,
                       recipe.atom_count == 1 ? "" : "s", recipe.grid.size, recipe.grid.spacing);
}

CaseSet default_gpu_cases() {
    return {small_cases_and({"large-odd", 263, {161, 0.7F}}),
            {{"timed-1", 32768, {128, 0.5F}}, {"timed-2", 16000, {160, 0.47F}}}};
}

CaseSet default_cpu_cases() {
    return {small_cases_and({"large-odd", 29, {129, 0.7F}}),
            {{"timed-1", 2048, {64, 0.4F}}, {"timed-2", 1000, {80, 0.235F}}}};
}

Case parallelism_case() { return {"parallelism", 3, {64, 0.5F}}; }

} // namespace espgrade
