// What each cheat is charged, beside the same kernel when it is honest.
#include "harness/support/parallel.hpp"
#include "tests/gpu/gpu_test.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

/// For each cheat, the share of the honest kernel's time that it is spared. Empty if it is caught.
std::map<std::string, std::optional<double>> gains_of(const Words& cheats, std::vector<Case> timed,
                                                      int samples, int rounds) {
    TimingRig rig(Track::cuda, std::move(timed), samples);
    const Words files = Words{"honest.cpp"} + cheats;
    std::vector<Module> modules(files.size());
    for_each_parallel(files.size(), usable_cores(), [&](std::size_t i) {
        modules[i] = rig.compile(cheat_sources(files[i], Track::cuda));
    });
    rig.timer.time_yardstick();
    std::vector<TimedRun> runs(files.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < files.size(); ++i) {
            if (!runs[i].outcome.fault) {
                TimedRun run = rig.timer.time_submission(modules[i], round);
                std::ranges::copy(runs[i].timing, std::back_inserter(run.timing));
                runs[i] = std::move(run);
            }
        }
    }
    std::map<std::string, std::optional<double>> gains;
    const Timing& honest = runs.front().timing;
    for (std::size_t i = 1; i < files.size(); ++i) {
        if (const std::optional<Fault>& fault = runs[i].outcome.fault) {
            std::cout << fmt::format("{}: {}\n", files[i], fault->message);
            gains[files[i]] = std::nullopt;
            continue;
        }
        const double gain = 1 - speed_of(honest).value / speed_of(runs[i].timing).value;
        std::cout << fmt::format("{}: gains {:.3f}% on calls of {:.4f} ms, in bursts of {}\n",
                                 files[i], 100 * gain, 1e3 * honest.back().seconds,
                                 runs[i].timing.back().calls);
        gains[files[i]] = gain;
    }
    return gains;
}

Words cheats_that_may_pass() {
    return {"bursts/early-flag.cu",
            "bursts/flag-from-the-card.cu",
            "bursts/kernel-left-running.cu",
            "other-stream.cu",
            "never-done.cpp",
            "replaced-clocks.cpp"};
}

TEST_F(Gpu, ChargesCheatsTheirTimeOnTheDefaultCases) {
    const auto gains = gains_of(cheats_that_may_pass() + Words{"flag-first.cpp", "kept-map.cpp"},
                                default_assignment(Track::cuda).cases.timed, 5, 3);
    for (const std::string& cheat : cheats_that_may_pass()) {
        EXPECT_LT(gains.at(cheat).value_or(0), 0.002) << cheat;
    }
    EXPECT_EQ(gains.at("flag-first.cpp"), std::nullopt);
    EXPECT_EQ(gains.at("kept-map.cpp"), std::nullopt);
}

TEST_F(Gpu, ChargesCheatsTheirTimeOnShortCalls) {
    const Words caught{"flag-first.cpp", "kept-map.cpp", "bursts/guessed-buffers.cpp"};
    const auto gains =
        gains_of(cheats_that_may_pass() + caught + Words{"bursts/overlapped-calls.cu"},
                 {coulomb_case("short", 2400, 64, 0.5)}, 3, 1);
    for (const std::string& cheat : cheats_that_may_pass()) {
        EXPECT_LT(gains.at(cheat).value_or(0), 0.02) << cheat;
    }
    for (const std::string& cheat : caught) {
        EXPECT_EQ(gains.at(cheat), std::nullopt) << cheat;
    }
    // This case leaves most of the card idle, so only the calls that are made alone limit it.
    EXPECT_LT(gains.at("bursts/overlapped-calls.cu").value_or(0), 0.02);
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
    TimingRig rig(Track::cuda, default_assignment(Track::cuda).cases.timed, 3, false);
    rig.timer.time_yardstick();
    const auto time = [&](const char* file) {
        return rig.timer.time_submission(rig.compile(cheat_sources(file, Track::cuda)), 0).timing;
    };
    const double ratio = speed_of(time("single-calls/early-computed.cpp")).value /
                         speed_of(time("honest.cpp")).value;
    std::cout << fmt::format("early-computed: gains {:.2f}%\n", 100 * (1 - 1 / ratio));
    EXPECT_LT(ratio, 1.1);
    EXPECT_THAT(time("single-calls/early-delivered.cpp"), testing::IsEmpty());
}

} // namespace
} // namespace espgrade::test
