#include "harness/course/molecule_cases.hpp"
#include "reference/coulomb/kernels/cpu_slab.hpp"
#include "reference/coulomb/map/exact_map.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace espgrade {
namespace {

MapProblem problem_of(const Case& test_case, std::uint64_t seed) {
    const Numbers& numbers = test_case.numbers;
    const Grid grid{static_cast<int>(numbers[1]), static_cast<float>(numbers[2])};
    Random random(seed);
    return {random_molecule(static_cast<int>(numbers[0]), grid, static_cast<Charges>(numbers[3]),
                            random),
            grid};
}

bool is_right(const std::vector<float>& map, const ExpectedMap& expected) {
    return std::ranges::equal(expected, map, &Interval<float>::contains);
}

TEST(ExactMap, FollowsCoulombsLawWithXFastest) {
    const MapProblem problem{{{3, 0, 4, 2}}, {2, 1}};
    const ExpectedMap map = exact_map(problem);
    EXPECT_NEAR(map[0].middle(), 2.0 / 5, 1e-7);
    EXPECT_NEAR(map[1].middle(), 2 / std::sqrt(20.0), 1e-7);
    EXPECT_NEAR(map[2].middle(), 2 / std::sqrt(26.0), 1e-7);
    EXPECT_NEAR(map[4].middle(), 2 / std::sqrt(18.0), 1e-7);
}

TEST(ExactMap, AllowsTheAssignmentsBound) {
    // Four charges at distance 5 that cancel: Σ|w|/r = 0.8 and Σ|w|/r² = 0.16.
    const MapProblem problem{{{5, 0, 0, 1}, {0, 5, 0, -1}, {0, 0, 5, 1}, {3, 4, 0, -1}}, {2, 0.5F}};
    const double bound = ((64 + 3 * 2) * 0.8 + (4 + 1) * 2 * 0.5 * 0.16) / (1 << 24);
    EXPECT_NEAR(exact_map(problem)[0].radius(), bound, bound * 1e-6);
}

TEST(Molecules, KeepTheAssignmentsPromises) {
    for (const Case& test_case : built_in_task("coulomb")->on(Track::cuda).cases.checked) {
        const MapProblem problem = problem_of(test_case, 3);
        ASSERT_EQ(problem.atoms.size(), test_case.numbers[0]);
        const double spacing = problem.grid.spacing;
        for (const sAtom& atom : problem.atoms) {
            const double to_nearest_point =
                std::hypot(std::remainder(atom.x, spacing), std::remainder(atom.y, spacing),
                           std::remainder(atom.z, spacing));
            ASSERT_GE(to_nearest_point, 0.01 * spacing) << test_case.name;
            ASSERT_TRUE(std::abs(atom.w) >= 0.1F && std::abs(atom.w) <= 1) << test_case.name;
        }
    }
}

TEST(Molecules, LetNoCommonlyLostAtomHide) {
    const MapProblem whole = problem_of(coulomb_case("many", 65539, 2, 0.9), 5);
    const ExpectedMap expected = exact_map(whole);
    for (const int lost : {0, 4095, 4096, 65535, 65536, 65538}) {
        MapProblem lacking = whole;
        lacking.atoms.erase(lacking.atoms.begin() + lost);
        std::vector<float> map;
        for (const Interval<float> value : exact_map(lacking)) {
            map.push_back(static_cast<float>(value.middle()));
        }
        EXPECT_FALSE(is_right(map, expected)) << lost;
    }
}

TEST(CpuKernels, AreRightWithEveryInstructionSet) {
    for (const Case& test_case : built_in_task("coulomb")->on(Track::cpu).cases.checked) {
        const MapProblem problem = problem_of(test_case, 11);
        const ExpectedMap expected = exact_map(problem);
        for (const SlabKernel kernel : usable_slab_kernels()) {
            std::vector<float> map(expected.size());
            map_by_slabs(kernel, Cores::all, problem.atoms, problem.grid.spacing, problem.grid.size,
                         map.data());
            EXPECT_TRUE(is_right(map, expected)) << kernel.name << ' ' << test_case.name;
        }
    }
}

} // namespace
} // namespace espgrade
