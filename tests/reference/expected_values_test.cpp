// The GPU's solvers of expected values, which do without fast double precision.
#include "harness/profile/instructions.hpp"
#include "reference/launch_slices.hpp"
#include "tests/support/expected_values.hpp"
#include "tests/support/opencl_styles.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// A built-in task's expected.cu, compiled for the emulator, and by nvcc where that is installed.
Module emulated_solver(const Platform& platform) {
    const fs::path folder = data_folder() / "reference" / platform.task->name;
    Sources sources{{"expected.cu", read_file(folder / "expected.cu", mebibyte)}};
    for (const auto& [name, path] :
         {std::pair("bound.h", "bound.h"),
          {"pair_sums.cl", "pair_sums.cl"},
          {"reference/coulomb/map/error_bound.hpp", "map/error_bound.hpp"}}) {
        if (fs::exists(folder / path)) {
            sources.push_back({name, read_file(folder / path, mebibyte)});
        }
    }
    const Assignment assignment = default_assignment(Track::cuda, platform.task);
    Build build = platform.backend->compile({platform, assignment, sources, "", false});
    if (const auto* fault = std::get_if<Fault>(&build)) {
        throw std::runtime_error(fault->message + fault->feedback.compiler_log);
    }
    return std::get<Module>(std::move(build));
}

TEST(ExpectedValues, AgreeWithDoublePrecisionOnTheEmulator) {
    for (const auto& [task, parameters] :
         {std::pair<std::string, std::vector<double>>("coulomb", {300, 9, 0.3, 1}),
          {"matrix-product", {100}}}) {
        const Platform platform(default_assignment(Track::cuda, built_in_task(task)),
                                {.emulate = true});
        expect_exact_enough(platform, parameters, emulated_solver(platform));
    }
}

TEST(ExpectedValues, AgreeWithDoublePrecisionInOpenCl) {
    if (const std::string lack = why_no_opencl_on_the_processor(); !lack.empty()) {
        GTEST_SKIP() << lack;
    }
    const Platform coulomb(default_assignment(Track::opencl), {.emulate = true});
    expect_exact_enough(coulomb, {1, 65, 0.47, 0});
    expect_exact_enough(coulomb, {263, 33, 0.7, 0});
    expect_exact_enough(coulomb, {100'000, 5, 0.9, 1});
    const Platform product(default_assignment(Track::opencl, built_in_task("matrix-product")),
                           {.emulate = true});
    expect_exact_enough(product, {301});
}

TEST(ExpectedValues, OfCoulombTakeUnderOneDoubleInstructionAPair) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const Platform platform(default_assignment(Track::cuda), {.emulate = true});
    const Module solver = emulated_solver(platform);
    const std::string& ptx = solver.ptx;
    const Words loop =
        mapped(hot_loop(ptx_of(solver, first_group(ptx, R"(\.entry (\w+))"))), &Instruction::text);
    const auto is_double = [](std::string_view line) { return contains(line, ".f64"); };
    EXPECT_THAT(loop, testing::Contains(testing::HasSubstr("rsqrt.approx")));
    EXPECT_EQ(std::ranges::count_if(loop, is_double), 0);
    // The rest is done once for a thread's eight points. The least large case has 263 atoms.
    const auto in_all = std::ranges::count_if(split(ptx, '\n'), is_double);
    std::cout << in_all << " double instructions for eight points, and " << loop.size()
              << " in the loop\n";
    EXPECT_LT(in_all, 8 * 263);
}

TEST(LaunchSlices, CoverAllBlocksAndStayShort) {
    using Slices = std::vector<std::pair<int, unsigned>>;
    const auto slices = [](std::size_t blocks, double terms) {
        Slices all;
        launch_in_slices(blocks, terms,
                         [&](int first, unsigned count) { all.emplace_back(first, count); });
        return all;
    };
    EXPECT_EQ(slices(5, 1), (Slices{{0, 5}}));
    EXPECT_EQ(slices(5, most_terms_a_launch / 2), (Slices{{0, 2}, {2, 2}, {4, 1}}));
    EXPECT_EQ(slices(2, 3 * most_terms_a_launch), (Slices{{0, 1}, {1, 1}}));
}

} // namespace
} // namespace espgrade::test
