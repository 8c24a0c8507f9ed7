#include "harness/timing/steady_speed.hpp"

#include "harness/intake/sources.hpp"
#include "tests/support/samples.hpp"

namespace espgrade::test {
namespace {

constexpr double usual_steadiness = 0.0005;

/// Of speed 1 if the calls take a second.
Timing on_the_card(const std::vector<std::vector<double>>& processes) {
    Timing timing;
    for (std::size_t process = 0; process < processes.size(); ++process) {
        for (const double seconds : processes[process]) {
            timing.push_back({"case", 1e9, static_cast<int>(process), seconds, 1, ClockKind::card});
        }
    }
    return timing;
}

TEST(SteadySpeed, TakesSeveralLongCallsThatAgreeByTheCardsClock) {
    Timing timing = on_the_card({{1, 1.0009}});
    EXPECT_TRUE(is_steady(timing, usual_steadiness));
    EXPECT_FALSE(is_steady(on_the_card({{1, 1}}), 0));
    EXPECT_FALSE(is_steady(on_the_card({{1}}), usual_steadiness));
    EXPECT_FALSE(is_steady(on_the_card({{1, 1.0011}}), usual_steadiness));
    timing.back().calls = 8;
    EXPECT_FALSE(is_steady(timing, usual_steadiness));
    timing.back() = {"case", 1e9, 0, 1, 1, ClockKind::host};
    EXPECT_FALSE(is_steady(timing, usual_steadiness));
}

TEST(SteadySpeed, EndsACaseOnlyOnceThreeCallsAgree) {
    const auto is_enough = [](double warm_up, const std::vector<double>& samples) {
        return has_enough_calls(on_the_card({samples}), on_the_card({{warm_up}}).front(),
                                usual_steadiness);
    };
    EXPECT_TRUE(is_enough(1, {1, 1}));
    EXPECT_FALSE(is_enough(1, {1}));
    EXPECT_FALSE(is_enough(1.02, {1, 1}));
    EXPECT_FALSE(is_enough(1, {1, 1.0012}));
    EXPECT_TRUE(is_enough(1.02, {1, 1, 1}));
}

TEST(SteadyCode, HasNoAtomicsAndNoLocalMemory) {
    if (!has_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    const Judge judge(default_assignment(Track::cuda), {.emulate = true});
    for (const auto& [name, share] : {std::pair("tuned-shared-tiles", usual_steadiness),
                                      {"atomic-adds", 0},
                                      {"local-array", 0},
                                      {"register-spills", 0}}) {
        const Sources sources =
            read_sources(data_folder() / "submissions/cuda" / (name + std::string(".cu")));
        const Build build = compile_with_nvcc({judge.platform, judge.assignment, sources});
        EXPECT_EQ(steady_share_for(std::get<Module>(build), judge.assignment.timing), share)
            << name;
    }
}

TEST(SteadySpeed, SparesFastCodeOnlyTheProcessesAfterTwoThatAgree) {
    EXPECT_TRUE(needs_process(on_the_card({{1, 1}}), 1, 1, usual_steadiness));
    EXPECT_FALSE(needs_process(on_the_card({{1, 1}, {1.0004}}), 2, 1, usual_steadiness));
    EXPECT_TRUE(needs_process(on_the_card({{1, 1}, {1.0004}}), 2, 1, 0));
    // Many calls make the standard error small, but the processes still differ.
    EXPECT_TRUE(needs_process(on_the_card({{1, 1, 1, 1, 1}, {1.002, 1.002, 1.002, 1.002, 1.002}}),
                              2, 1, usual_steadiness));
}

TEST(SteadySpeed, SparesSlowCodeItsSecondProcess) {
    EXPECT_FALSE(needs_process(on_the_card({{1, 1.0004}}), 1, 4, usual_steadiness));
    EXPECT_TRUE(needs_process(on_the_card({{1, 1.0009}}), 1, 4, usual_steadiness));
    EXPECT_FALSE(needs_process(on_the_card({{1, 1.1}, {1.2}}), 2, 4, usual_steadiness));
    EXPECT_FALSE(needs_process(on_the_card({{1, 1.1}}), 1, 20, usual_steadiness));
}

} // namespace
} // namespace espgrade::test
