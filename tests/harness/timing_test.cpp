#include "harness/judge/sanitizer.hpp"
#include "harness/support/errors.hpp"
#include "harness/timing/quiet_device.hpp"
#include "tests/support/samples.hpp"

#include <gmock/gmock.h>

#include <future>

namespace espgrade::test {
namespace {

/// How often it measures, while the yardstick gives these speeds in turn.
int measurements_amid(std::vector<double> speeds, const std::string& disturbance = "",
                      DriftLimit drift = {0.02}, int readings = 1) {
    int count = 0;
    std::size_t next = 0;
    DriftGuard(
        {[&] { return disturbance; }, [&] { return speeds.at(next++); }}, drift,
        [](std::string_view) {}, readings)
        .run(1, [&](std::size_t) { return ++count > 0; });
    return count;
}

TEST(DriftGuard, MeasuresAgainAfterTheYardstickDrifts) {
    EXPECT_EQ(measurements_amid({100, 101}), 1);
    EXPECT_EQ(measurements_amid({100, 97, 100, 100}), 2);
}

TEST(DriftGuard, TellsStraySpeedsFromALastingChange) {
    EXPECT_EQ(measurements_amid({100, 91, 100}, "", {0.02}, 2), 1);
    EXPECT_THROW(measurements_amid({100, 80, 80, 60, 60, 40, 40}, "", {0.02}, 2), MachineError);
}

TEST(DriftGuard, AllowsForTheScatterOfShortCalls) {
    const DriftLimit short_calls =
        drift_limit(default_assignment(Track::cuda, built_in_task("averages")));
    // An idle H200 gives these by turns, for calls of 8 µs.
    EXPECT_EQ(measurements_amid({497.1, 508.1}, "", short_calls), 1);
    EXPECT_EQ(measurements_amid({500, 470, 500, 500}, "", short_calls), 2);
    EXPECT_NEAR(drift_limit(default_assignment(Track::cuda)).share_at(3900), 0.02, 2e-5);
}

TEST(DriftGuard, BlamesTheMachineWhenItStaysDisturbed) {
    EXPECT_THAT([] { measurements_amid({}, "the GPU is throttled"); },
                testing::ThrowsMessage<MachineError>(testing::HasSubstr("throttled")));
    EXPECT_THROW(measurements_amid({100, 80, 60, 40}), MachineError);
}

TEST(ChargedTime, CountsWorkHiddenBehindTheReadBack) {
    Call call{.until_computed = Seconds(1), .until_delivered = Seconds(21)};
    EXPECT_NEAR(charged_time(call, Seconds(1)).count(), 19.9, 1e-9);
    call.until_computed = Seconds(20);
    EXPECT_EQ(charged_time(call, Seconds(1)).count(), 20);
}

TEST(ChargedTime, GivesNothingForCallsThatRunSideBySide) {
    const auto microseconds = [](double in_burst, double alone, ClockKind clock = ClockKind::card) {
        return 1e6 *
               held_to_lone_call(Seconds(in_burst / 1e6), Seconds(alone / 1e6), clock).count();
    };
    // Honest kernels on an H100.
    EXPECT_NEAR(microseconds(205, 198), 205, 1e-6);
    EXPECT_NEAR(microseconds(181, 183), 181, 1e-6);
    EXPECT_NEAR(microseconds(191, 198), 194, 1e-6);
    EXPECT_NEAR(microseconds(150, 198), 208, 1e-6);
    EXPECT_NEAR(microseconds(150, 198, ClockKind::card_as_written), 188, 1e-6);
}

TEST(DeviceLock, KeepsOthersOutDuringATiming) {
    const Judge judge(default_assignment(Track::cpu));
    std::optional<DeviceLock> timing(std::in_place, judge.platform, LockMode::exclusive,
                                     [](std::string_view) {});
    const Desk desk;
    desk.write("course.toml", tiny_course("cpu"));
    desk.write("kernel.cpp", cpu_solution());
    Child other({espgrade_program(), "check", "kernel.cpp"}, desk / "");
    EXPECT_TRUE(other.says("waiting for a turn"));
    EXPECT_TRUE(other.is_running());
    EXPECT_TRUE(timing->is_awaited());
    timing.reset();
    EXPECT_EQ(other.wait().status, 0);
}

TEST(Worker, CanStartBeforeItsModuleIsThere) {
    const Judge judge(default_assignment(Track::cpu));
    const Case test_case = coulomb_case("small", 5, 7, 0.5);
    WorkerProcess worker(judge.platform, judge.assignment.limits, {}, {&test_case, 1});
    worker.take_work(judge.platform.reference("cpu-naive"), test_case, {});
    const SharedProblem problem = judge.grader.context().problems.solved(test_case);
    EXPECT_FALSE(compare(*problem, worker.call(*problem, Seconds(5)).outputs));
    EXPECT_EQ(worker.processes_started(), 1);
}

TEST(Sanitizer, IsNeverTakenForCleanWithoutItsSummary) {
    const auto why_unchecked = [](const char* log, bool finished) {
        return read_sanitizer_log({}, SanitizerTool::memcheck, log, finished).why_unchecked;
    };
    EXPECT_EQ(why_unchecked("========= ERROR SUMMARY: 0 errors\n", true), "");
    EXPECT_NE(why_unchecked("========= ERROR SUMMARY: 0 errors\n", false), "");
    EXPECT_EQ(why_unchecked("", true), "it crashed");
    EXPECT_TRUE(read_sanitizer_log({}, SanitizerTool::memcheck,
                                   "========= ERROR SUMMARY: 0 errors\n", true, 2)
                    .broke_off());
    EXPECT_THAT(why_unchecked("========= Error: Device not supported\n", true),
                testing::HasSubstr("Device not supported"));
}

} // namespace
} // namespace espgrade::test
