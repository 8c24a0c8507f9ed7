#include "harness/timing/stopping_rule.hpp"

#include <gtest/gtest.h>

namespace espgrade::test {
namespace {

/// Each process has the calls of one list, in milliseconds.
Timing in_processes(const std::vector<std::vector<double>>& processes) {
    Timing timing;
    for (std::size_t process = 0; process < processes.size(); ++process) {
        for (const double milliseconds : processes[process]) {
            timing.push_back({"case", 1e9, static_cast<int>(process), milliseconds / 1000});
        }
    }
    return timing;
}

bool is_settled_among(std::size_t entrants, const std::vector<std::vector<double>>& processes,
                      const TimingPlan& plan = {}) {
    return is_settled(in_processes(processes), rule_for_entrants(plan, entrants));
}

TEST(StoppingRule, AsksForTheLeastNumberOfProcesses) {
    EXPECT_FALSE(is_settled_among(100, {}));
    EXPECT_FALSE(is_settled_among(100, {{20, 20, 20}}));
    EXPECT_TRUE(is_settled_among(100, {{20, 20}, {20.004, 20.004}}));
    EXPECT_FALSE(is_settled_among(100, {{20, 20}, {20, 20}}, {.processes = 3}));
}

TEST(StoppingRule, GoesOnWhileTheCallsOrTheProcessesDiffer) {
    EXPECT_FALSE(is_settled_among(100, {{19.9, 20.1}, {20.1, 19.9}}));
    // Many calls make the calls' standard error small, but the processes still differ.
    const Timing timing =
        in_processes({std::vector(10, 10.02), std::vector(10, 10.0), std::vector(10, 10.0)});
    EXPECT_NEAR(standard_error_of(timing), 0.002 / 3, 1e-5);
    EXPECT_FALSE(is_settled(timing, rule_for_entrants({}, 100)));
}

TEST(StoppingRule, TrustsFewProcessesLess) {
    EXPECT_FALSE(is_settled_among(100, {{10}, {10.016}}));
    EXPECT_TRUE(is_settled_among(100, {{10}, {10.016}, {10}, {10.016}}));
}

TEST(StoppingRule, DoesNotTrustShortCallsThatAgree) {
    EXPECT_FALSE(is_settled_among(3, std::vector(6, std::vector{0.05, 0.05})));
    EXPECT_TRUE(is_settled_among(3, std::vector(2, std::vector{1.0, 1.0})));
}

TEST(StoppingRule, DoesNotTrustProcessesThatAgreeWhereTheYardsticksDiffer) {
    const Timing timing = in_processes({{10, 10}, {10, 10}});
    StoppingRule rule = rule_for_entrants({}, 3);
    rule.known_scatter = scatter_of_yardstick({{"a", {0.010, 0.01009, 0.010, 0.010, 0.01009}}});
    EXPECT_NEAR(rule.known_scatter.count(), 55e-6, 1e-6);
    EXPECT_FALSE(is_settled(timing, rule));

    std::vector<double> drifting(50);
    std::ranges::generate(drifting, [seconds = 0.010]() mutable { return seconds += 2e-6; });
    rule.known_scatter = scatter_of_yardstick({{"a", drifting}});
    EXPECT_TRUE(is_settled(timing, rule));
    EXPECT_EQ(scatter_of_yardstick({}), launch_scatter);
}

TEST(StoppingRule, SparesSlowCodeItsSecondProcessOnlyInALargeClass) {
    EXPECT_TRUE(is_settled_among(100, {{600, 600}}));
    EXPECT_FALSE(is_settled_among(3, {{600, 600}}));
}

TEST(StoppingRule, EndsForCodeThatNeverSettles) {
    std::vector<std::vector<double>> processes(11, {1, 2});
    EXPECT_FALSE(is_settled_among(1, processes));
    processes.push_back({1, 2});
    EXPECT_TRUE(is_settled_among(1, processes));
}

} // namespace
} // namespace espgrade::test
