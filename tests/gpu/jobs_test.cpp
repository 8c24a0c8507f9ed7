#include "harness/grading/job_pool.hpp"
#include "harness/intake/sources.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace espgrade::test {
namespace {

TEST_F(Gpu, TimesARowAgainOneByOneWhenItsKeeperDies) {
    const std::vector<Job> jobs(
        3, {read_sources(data_folder() / "submissions/cuda/tuned-shared-tiles.cu")});
    bool has_killed = false;
    const auto kill_first_keeper = [&](const Timing&) {
        if (const pid_t keeper = descendant_named(getpid(), "keeper"); keeper != 0 && !has_killed) {
            has_killed = kill(keeper, SIGKILL) == 0;
        }
    };
    std::vector<Verdict> verdicts;
    run_jobs(std::make_shared<Grader>(
                 judge.platform, judge.assignment,
                 GraderOptions{.purpose = Purpose::grading, .on_yardstick = kill_first_keeper}),
             jobs, 3,
             [&](std::size_t, const Facts& facts) { verdicts.push_back(facts.result.verdict); });
    EXPECT_TRUE(has_killed);
    EXPECT_EQ(verdicts, std::vector(3, Verdict::accepted));
}

TEST_F(Gpu, JudgesTheCasesAfterOneThatLosesTheContext) {
    const Result result = judge.screen({{"k.cu", R"(
__global__ void k(const sAtom* atoms, int n, float gs, int size, float* grid) {
    if (size == 1) __trap();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int a = 0; a < n && i < size * size * size; ++a)
        grid[i] += atoms[a].w * rnorm3df(i % size * gs - atoms[a].x, i / size % size * gs - atoms[a].y,
                                         i / size / size * gs - atoms[a].z);
}
void coulomb(const sAtom* atoms, int n, float gs, int size, float* grid) {
    k<<<size * size * size / 128 + 1, 128>>>(atoms, n, gs, size, grid);
})"}});
    EXPECT_EQ(result.verdict, Verdict::runtime_error) << result.message;
    EXPECT_EQ(result.cases.at(0).verdict, Verdict::runtime_error);
    EXPECT_EQ(result.cases.at(1).verdict, Verdict::accepted);
}

} // namespace
} // namespace espgrade::test
