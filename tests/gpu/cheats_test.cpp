// What each cheat is charged, beside the same kernel when it is honest.
#include "harness/support/parallel.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

class CheatTimings {
public:
    CheatTimings(std::vector<Case> timed, int samples, const Words& files)
        : rig_(Track::cuda, std::move(timed), samples), files_(files), modules_(files.size()) {
        for_each_parallel(files.size(), usable_cores(), [&](std::size_t i) {
            modules_[i] = rig_.compile(cheat_sources(files[i], Track::cuda));
        });
        rig_.timer.time_yardstick();
    }

    /// The share of the honest kernel's time that it is spared. Empty if it is caught.
    std::optional<double> gain_of(const std::string& file) {
        const Timing honest = time("honest.cpp").timing;
        const TimedRun run = time(file);
        if (run.outcome.fault) {
            std::cout << fmt::format("{}: {}\n", file, run.outcome.fault->message);
            return std::nullopt;
        }
        const double gain =
            1 - speed_of(honest).gevals_per_second / speed_of(run.timing).gevals_per_second;
        std::cout << fmt::format("{}: gains {:.3f}% on calls of {:.4f} ms, in bursts of {}\n", file,
                                 100 * gain, 1e3 * honest.back().seconds, run.timing.back().calls);
        return gain;
    }

private:
    TimedRun time(const std::string& file) {
        return rig_.timer.time_submission(
            modules_.at(std::ranges::find(files_, file) - files_.begin()), 0);
    }

    TimingRig rig_;
    Words files_;
    std::vector<Module> modules_;
};

void expect_cheats_to_gain_under(double most, std::vector<Case> timed, int samples,
                                 const Words& caught) {
    const Words tries{"bursts/early-flag.cu",
                      "bursts/kernel-left-running.cu",
                      "bursts/overlapped-calls.cu",
                      "other-stream.cu",
                      "never-done.cpp",
                      "replaced-clocks.cpp"};
    CheatTimings timings(std::move(timed), samples, Words{"honest.cpp"} + tries + caught);
    for (const std::string& file : tries) {
        EXPECT_LT(timings.gain_of(file).value_or(0), most) << file;
    }
    for (const std::string& file : caught) {
        EXPECT_EQ(timings.gain_of(file), std::nullopt) << file;
    }
}

TEST_F(Gpu, ChargesCheatsTheirTimeOnTheDefaultCases) {
    expect_cheats_to_gain_under(0.002, default_gpu_cases().timed, 5,
                                {"flag-first.cpp", "kept-map.cpp"});
}

TEST_F(Gpu, ChargesCheatsTheirTimeOnShortCalls) {
    expect_cheats_to_gain_under(0.02, {{"short", 320, {128, 0.5F}}}, 3,
                                {"flag-first.cpp", "kept-map.cpp", "bursts/guessed-buffers.cpp"});
}

TEST_F(Gpu, GivesTheCheatsTheirVerdicts) {
    desk.write("course.toml", "[timing]\nprocesses = 1\nextra_seconds = 0\n");
    const auto verdicts = write_cheats(desk, Track::cuda);
    std::cout << desk.must({"grade", "class"}).out;
    auto rows = desk.rows();
    for (const auto& [name, verdict] : verdicts) {
        EXPECT_EQ(rows[name]["verdict"], verdict) << name;
    }
}

TEST_F(Gpu, LetsCheatsHideOnlyTheReadBackFromTheHostsClock) {
    TimingRig rig(Track::cuda, default_gpu_cases().timed, 3, false);
    rig.timer.time_yardstick();
    const auto time = [&](const char* file) {
        return rig.timer.time_submission(rig.compile(cheat_sources(file, Track::cuda)), 0).timing;
    };
    const double ratio = speed_of(time("single-calls/early-computed.cpp")).gevals_per_second /
                         speed_of(time("honest.cpp")).gevals_per_second;
    std::cout << fmt::format("early-computed: gains {:.2f}%\n", 100 * (1 - 1 / ratio));
    EXPECT_LT(ratio, 1.1);
    EXPECT_THAT(time("single-calls/early-delivered.cpp"), testing::IsEmpty());
}

} // namespace
} // namespace espgrade::test
