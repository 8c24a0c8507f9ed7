#include "harness/course/molecule_cases.hpp"
#include "reference/coulomb/map/exact_map.hpp"
#include "reference/coulomb/map/placement.hpp"
#include "reference/coulomb/multilevel/cpu_summation.hpp"
#include "tests/support/reference_sources.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using multilevel::Lattice;

std::vector<float> multilevel_map(const Lattice& finest, const MapProblem& problem) {
    std::vector<float> map(problem.grid.points());
    multilevel::add_map(finest, problem.atoms, problem.grid.spacing, problem.grid.size, map.data());
    return map;
}

/// The largest share of its bound that one of 20,000 points uses.
double worst_error(const MapProblem& problem) {
    const auto atom_count = static_cast<int>(problem.atoms.size());
    const std::vector<float> map = multilevel_map(
        multilevel::quickest_lattice(multilevel::cpu_costs, atom_count, problem.grid.size)
            .value_or(multilevel::lattice_of_size(2 * problem.grid.size, problem.grid.size)),
        problem);
    std::vector<std::size_t> indices(20'000);
    std::ranges::generate(indices,
                          [&, random = Random(1)]() mutable { return random.below(map.size()); });
    const ExpectedMap expected = exact_points(problem, indices);
    double worst = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        worst = std::max(worst, error_ratio(map[indices[i]], expected[i]));
    }
    return worst;
}

/// The largest share of its bound that one atom's term uses, if it is one of so many atoms.
double worst_pair(const Lattice& finest, const sAtom& atom, int atom_count, int size) {
    const MapProblem problem{{atom}, {size, 1}};
    const std::vector<float> map = multilevel_map(finest, problem);
    double worst = 0;
    for (std::size_t i = 0; i < map.size(); ++i) {
        const GridPoint point = problem.grid.point_at(i);
        const double inverse = 1 / std::hypot(point.x - double{atom.x}, point.y - double{atom.y},
                                              point.z - double{atom.z});
        worst =
            std::max(worst, std::abs(map[i] - inverse) /
                                error_bound({0, inverse, inverse * inverse}, atom_count, size, 1));
    }
    return worst;
}

// The bound is a sum over the pairs, so this holds it for every arrangement of atoms.
TEST(Multilevel, KeepsEachPairWithinTheBoundOnTheCoarsestLatticeAllowed) {
    for (const auto& [atom_count, size] :
         {std::pair(100, 97), {32768, 128}, {4096, 64}, {200'000, 33}, {4'000'000, 48}}) {
        int lattice_size = 16;
        while (!is_accurate(multilevel::lattice_of_size(lattice_size, size), atom_count, size)) {
            lattice_size += 8;
        }
        const Lattice finest = multilevel::lattice_of_size(lattice_size, size);
        // The corners, a node, the middle between nodes, and just beside a point.
        const double last = size - 1;
        for (const double place : {0.01, last - 0.01, 8 * finest.step + 0.01, 8.5 * finest.step,
                                   std::floor(last / 2) + 0.006}) {
            const auto along = static_cast<float>(place);
            EXPECT_LT(worst_pair(finest, {along, along, along, 1}, atom_count, size), 1)
                << atom_count << " atoms on " << size << " at " << place;
        }
    }
}

TEST(Multilevel, IsRightForAtomsThatCrowdOrLieOutside) {
    const Grid grid{97, 0.37F};
    Random random(2);
    const std::vector<sAtom> atoms = random_molecule(3000, grid, Charges::positive, random);
    EXPECT_LT(worst_error({atoms, grid}), 1);
    for (const auto& [scale, shift] : {std::pair(0.01F, 17.0F), {1.3F, -5.0F}, {1.0F, 100.0F}}) {
        std::vector<sAtom> moved(atoms.begin(), atoms.begin() + 1000);
        for (sAtom& atom : moved) {
            atom = {atom.x * scale + shift, atom.y * scale + shift, atom.z * scale + shift, atom.w};
        }
        EXPECT_LT(worst_error({moved, grid}), 1) << scale;
    }
}

TEST(Multilevel, IsRightForRealMolecules) {
    if (!fs::exists(molecule_folder() / "achbp.pqr")) {
        GTEST_SKIP() << "the real molecules are absent";
    }
    for (const char* name : {"1d30", "fas2", "barnase", "mache", "1AFS_chain", "achbp"}) {
        const std::vector<sAtom> atoms =
            read_molecule(molecule_folder() / (name + std::string(".pqr")));
        const double worst = worst_error(placed_problem(atoms, place_grid(atoms, {}, 256)));
        std::cout << name << " uses " << worst << " of the bound\n";
        EXPECT_LT(worst, 1) << name;
    }
}

TEST(Multilevel, IsChosenOnlyWhereItIsFaster) {
    for (const multilevel::Costs& costs : {multilevel::cpu_costs, multilevel::gpu_costs}) {
        EXPECT_TRUE(quickest_lattice(costs, 32768, 128));
        EXPECT_TRUE(quickest_lattice(costs, 4'000'000, 1024));
        EXPECT_FALSE(quickest_lattice(costs, 32768, 128, 30000));
        EXPECT_FALSE(quickest_lattice(costs, 3, 256));
        EXPECT_FALSE(quickest_lattice(costs, 2048, 64));
        EXPECT_FALSE(quickest_lattice(costs, 65539, 2));
        EXPECT_FALSE(quickest_lattice(costs, 1, 1));
    }
}

TEST(MultilevelKernels, AreRightOnTheEmulator) {
    Random random(3);
    const Grid grid{19, 0.7F};
    MapProblem problem{random_molecule(2500, grid, Charges::mixed, random), grid};
    problem.atoms[7].x = -3;
    problem.atoms[8].z = 20;
    Judge judge(default_assignment(Track::cuda), {.emulate = true});
    judge.platform.toolkit.reset();
    const Result result = judge.grader
                              .run({.sources = multilevel_solution(24, 2500),
                                    .only_cases = {coulomb_case("outside", problem)}})
                              .result;
    EXPECT_EQ(result.verdict, Verdict::accepted) << result.message << result.feedback.compiler_log;
    EXPECT_THAT(note_codes(result, NoteKind::advice), testing::IsEmpty());
}

} // namespace
} // namespace espgrade::test
