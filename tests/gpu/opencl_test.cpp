#include "harness/support/parallel.hpp"
#include "leaderboard/store/store.hpp"
#include "tests/support/opencl_styles.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// Skips unless OpenCL offers a GPU, or ESPGRADE_REQUIRE_GPU is set.
class GpuOpenCl : public testing::Test {
protected:
    void SetUp() override {
        std::string lack;
        try {
            lack = Platform(default_assignment(Track::opencl), {}).why_emulated;
        } catch (const NoOpenCl& error) {
            lack = error.what();
        }
        if (!lack.empty()) {
            ASSERT_EQ(environment_variable("ESPGRADE_REQUIRE_GPU"), "") << lack;
            GTEST_SKIP() << lack;
        }
    }

    Desk desk;
};

TEST_F(GpuOpenCl, GivesEachSampleItsVerdictAndTiesCopies) {
    desk.write("course.toml", "track = 'opencl'");
    fs::copy(data_folder() / "submissions/opencl", desk / "class", fs::copy_options::recursive);
    for (const std::string copy : {"copy_1", "copy_2"}) {
        fs::copy(desk / "class/local-tiles", desk / "class" / copy);
        // Equal code would share one speed, and so tie whatever the clock does.
        desk.write("class/" + copy + "/host.cpp",
                   desk.read("class/local-tiles/host.cpp") + "int " + copy + ";\n");
    }
    const Output output = desk.must({"grade", "class"});
    std::cout << output.out;
    Store store(desk / "espgrade.db");
    for (const SubmissionHistory& submission : store.history().submissions) {
        const Result result = store.result(submission.results.back().id);
        expect_as_stated(SampleFile{desk / "class" / submission.student / "kernel.cl"}, result);
        if (result.verdict == Verdict::accepted) {
            ASSERT_FALSE(result.timing.empty()) << output.err;
            EXPECT_EQ(clock_of(result.timing), ClockKind::card) << output.err;
        }
    }
    auto rows = desk.rows();
    EXPECT_EQ(rows["copy_1"]["rank"], rows["local-tiles"]["rank"]);
    EXPECT_EQ(rows["copy_2"]["rank"], rows["local-tiles"]["rank"]);
}

TEST_F(GpuOpenCl, AgreesWithTheProcessorOnEveryStyle) {
    Judge judge(default_assignment(Track::opencl));
    const std::vector<OpenClStyle> styles = opencl_styles();
    for_each_parallel(styles.size(), usable_cores(), [&](std::size_t i) {
        expect_as_stated(styles[i], judge.screen(styles[i].sources));
    });
}

TEST_F(GpuOpenCl, HasAYardstickNearlyAsFastAsCudas) {
    const auto speed_on = [](Track track) {
        TimingRig rig(track, default_assignment(track).cases.timed, 3);
        const Timing timing = rig.timer.time_yardstick();
        std::cout << fmt::format("{}: {:.0f} Gevals/s, switch {:.0f} µs {}\n", name_of(track),
                                 speed_of(timing).value, 1e6 * timing.front().switch_seconds,
                                 rig.timer.why_no_keeper());
        return speed_of(timing).value;
    };
    EXPECT_GT(speed_on(Track::opencl), 0.9 * speed_on(Track::cuda));
}

/// The seconds that a call is charged. Empty if it is caught.
std::optional<double> charged_on_opencl(TimingRig& rig, std::string_view on_queue) {
    const Sources sources = opencl_solution(
        fmt::format(
            R"(static cl_kernel kernel = clCreateKernel(program, "potential", NULL); set(kernel);
            static cl_command_queue own = {}; run(own, kernel); clFlush(own);)",
            on_queue),
        "#include <dlfcn.h>");
    // This kernel's calls scatter by 0.35%, so a few of them could not show a difference of 0.5%.
    constexpr std::size_t samples = 10;
    const Module module = rig.compile(sources);
    TimedRun run = rig.timer.time_submission(module, 0);
    for (int process = 1; !run.timing.empty() && run.timing.size() < samples; ++process) {
        TimedRun next = rig.timer.time_submission(module, process);
        if (!next.timing.empty()) {
            std::ranges::copy(run.timing, std::back_inserter(next.timing));
        }
        run = std::move(next);
    }
    std::cout << fmt::format("{:.40}: {}\n", on_queue,
                             run.timing.empty() ? run.outcome.fault.value_or(Fault{}).message
                                                : fmt::format("{:.4f} ms in bursts of {}",
                                                              1e3 * run.timing.back().seconds,
                                                              run.timing.back().calls));
    return run.timing.empty() ? std::nullopt : std::optional(1 / speed_of(run.timing).value);
}

TEST_F(GpuOpenCl, DoesNotChargeAFinalWaitOrAScratchBuffer) {
    Assignment assignment = default_assignment(Track::opencl);
    assignment.cases = {{}, {coulomb_case("short", 300, 48, 0.5)}};
    TimingRig rig(assignment, Inputs::repeated);
    rig.timer.time_yardstick();
    const auto speed_with = [&](std::string_view habit) {
        const Module module = rig.compile(opencl_solution(fmt::format(
            R"(static cl_kernel kernel = clCreateKernel(program, "potential", NULL);
            set(kernel); run(queue, kernel); {})",
            habit)));
        const Timing timing = rig.timer.time_submission(module, 0).timing;
        const double speed = timing.empty() ? 0 : speed_of(timing).value;
        std::cout << fmt::format("{:.30}: {:.1f} µs\n", habit, 300 * 48 * 48 * 48 / speed / 1e3);
        return speed;
    };
    const double plain = speed_with("");
    EXPECT_NEAR(speed_with("clFinish(queue);") / plain, 1, 0.02);
    EXPECT_NEAR(
        speed_with("cl_mem own = clCreateBuffer(context, CL_MEM_READ_WRITE, 65536, NULL, NULL);"
                   "clFinish(queue); clReleaseMemObject(own);") /
            plain,
        1, 0.05);
}

TEST_F(GpuOpenCl, ChargesWorkOnAnyQueueByEitherClock) {
    for (const bool uses_keeper : {true, false}) {
        TimingRig rig(Track::opencl, {default_assignment(Track::opencl).cases.timed.front()}, 3,
                      uses_keeper);
        rig.timer.time_yardstick();
        const double honest = charged_on_opencl(rig, "queue").value_or(0);
        EXPECT_NEAR(
            charged_on_opencl(rig, "clCreateCommandQueue(context, device, 0, NULL)").value_or(0),
            honest, 0.005 * honest);
        // The harness does not learn of this queue, and so stops the clock while it works.
        EXPECT_GT(
            charged_on_opencl(
                rig,
                R"(((decltype(&clCreateCommandQueue))dlsym(RTLD_DEFAULT, "clCreateCommandQueue"))(context, device, 0, NULL))")
                .value_or(honest),
            (uses_keeper ? 0.998 : 0.95) * honest);
    }
}

} // namespace
} // namespace espgrade::test
