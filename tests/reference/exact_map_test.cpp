#include "reference/comparison.hpp"
#include "reference/kernels/cpu_slab.hpp"
#include "reference/molecule.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace espgrade {
namespace {

TEST(ExactMap, FollowsCoulombsLawWithXFastest) {
    const Problem problem{{{3, 0, 4, 2}}, {2, 1}};
    const ExpectedMap map = exact_map(problem);
    EXPECT_NEAR(map[0].middle(), 2.0 / 5, 1e-7);
    EXPECT_NEAR(map[1].middle(), 2 / std::sqrt(20.0), 1e-7);
    EXPECT_NEAR(map[2].middle(), 2 / std::sqrt(26.0), 1e-7);
    EXPECT_NEAR(map[4].middle(), 2 / std::sqrt(18.0), 1e-7);
}

TEST(ExactMap, AllowsTheAssignmentsBound) {
    // Four charges at distance 5 that cancel: Σ|w|/r = 0.8 and Σ|w|/r² = 0.16.
    const Problem problem{{{5, 0, 0, 1}, {0, 5, 0, -1}, {0, 0, 5, 1}, {3, 4, 0, -1}}, {2, 0.5F}};
    const double bound = ((64 + 3 * 2) * 0.8 + (4 + 1) * 2 * 0.5 * 0.16) / (1 << 24);
    EXPECT_NEAR(exact_map(problem)[0].radius(), bound, bound * 1e-6);
}

TEST(Comparison, FindsOneBadPointOfAnyKind) {
    const Problem problem = make_problem({"any", 20, {9, 0.7F}}, 1);
    const ExpectedMap expected = exact_map(problem);
    std::vector<float> map(expected.size());
    std::ranges::transform(expected, map.begin(), &Interval::high);
    EXPECT_FALSE(compare(map, expected, problem.grid));
    for (const float bad : {std::nextafter(map[500], INFINITY), NAN, INFINITY}) {
        map[500] = bad;
        const Mismatch mismatch = compare(map, expected, problem.grid).value_or(Mismatch{});
        EXPECT_EQ(mismatch.wrong_points, 1);
        EXPECT_EQ(mismatch.worst_index, 500);
    }
}

TEST(Comparison, LeavesNoGapBetweenTheThreadsOfALargeMap) {
    const Grid grid{107, 1};
    const ExpectedMap expected(grid.points(), Interval{-1, 1});
    std::vector<float> map(expected.size());
    EXPECT_FALSE(compare(map, expected, grid));
    for (std::size_t third = 0; third < 3; ++third) {
        for (const std::size_t i : {map.size() * third / 3, map.size() * (third + 1) / 3 - 1}) {
            map[i] = 2;
            EXPECT_EQ(compare(map, expected, grid).value_or(Mismatch{.worst_index = 1}).worst_index,
                      i);
            map[i] = 0;
        }
    }
}

TEST(Comparison, NoticesWhenReferencesDisagree) {
    const Problem problem = make_problem({"any", 20, {9, 0.7F}}, 1);
    EXPECT_FALSE(cross_check(problem, exact_map(problem), 7));
    EXPECT_TRUE(cross_check(problem, exact_map(make_problem({"any", 20, {9, 0.7F}}, 2)), 7));
}

TEST(Molecules, KeepTheAssignmentsPromises) {
    for (const Case& recipe : default_gpu_cases().checked) {
        const Problem problem = make_problem(recipe, 3);
        ASSERT_EQ(problem.atoms.size(), recipe.atom_count);
        const double spacing = recipe.grid.spacing;
        for (const sAtom& atom : problem.atoms) {
            const double to_nearest_point =
                std::hypot(std::remainder(atom.x, spacing), std::remainder(atom.y, spacing),
                           std::remainder(atom.z, spacing));
            ASSERT_GE(to_nearest_point, 0.01 * spacing) << recipe.name;
            ASSERT_TRUE(std::abs(atom.w) >= 0.1F && std::abs(atom.w) <= 1) << recipe.name;
        }
    }
}

TEST(Molecules, LetNoCommonlyLostAtomHide) {
    const Problem whole = make_problem({"many", 65539, {2, 0.9F}}, 5);
    const ExpectedMap expected = exact_map(whole);
    for (const int lost : {0, 4095, 4096, 65535, 65536, 65538}) {
        Problem lacking = whole;
        lacking.atoms.erase(lacking.atoms.begin() + lost);
        std::vector<float> map;
        for (const Interval value : exact_map(lacking)) {
            map.push_back(static_cast<float>(value.middle()));
        }
        EXPECT_TRUE(compare(map, expected, whole.grid)) << lost;
    }
}

TEST(CpuKernels, AreRightWithEveryInstructionSet) {
    for (const Case& recipe : default_cpu_cases().checked) {
        const Problem problem = make_problem(recipe, 11);
        const ExpectedMap expected = exact_map(problem);
        for (const SlabKernel kernel : usable_slab_kernels()) {
            std::vector<float> map(expected.size());
            map_by_slabs(kernel, Cores::all, problem.atoms, recipe.grid.spacing, recipe.grid.size,
                         map.data());
            EXPECT_FALSE(compare(map, expected, recipe.grid)) << kernel.name << ' ' << recipe.name;
        }
    }
}

} // namespace
} // namespace espgrade
