#include "leaderboard/rubric/ranking.hpp"

#include <gmock/gmock.h>

namespace espgrade {
namespace {

using testing::ElementsAre;

template <class Value>
std::vector<Value> placed(const std::vector<Speed>& speeds, Value TiePosition::* member) {
    const Field field(Rubric().bonus_rules(), speeds);
    std::vector<Value> values(speeds.size());
    std::ranges::transform(speeds, values.begin(),
                           [&](Speed speed) { return field.position_of(speed.value).*member; });
    return values;
}

std::vector<double> bonuses(const std::vector<Speed>& speeds, const Rubric& rubric = {}) {
    std::vector<double> points;
    const Field field(rubric.bonus_rules(), speeds);
    for (const Speed speed : speeds) {
        const Score entry{.speeds = {rate(speed, 1000, rubric.threshold)},
                          .measurement = Measurement{speed}};
        points.push_back(field.place_of(entry).bonus);
    }
    return points;
}

TEST(Efficiency, RisesLinearlyFromHalfToThreeQuartersOfTheYardstick) {
    const EfficiencyScale scale = efficiency_scale({}, 1000);
    EXPECT_EQ(scale.share_at(500), 0);
    EXPECT_EQ(scale.share_at(625), 0.5);
    EXPECT_EQ(scale.share_at(750), 1);
    EXPECT_EQ(efficiency_scale({.full_speed = 300}, 1000).share_at(250), 0.5);
}

TEST(Points, RoundHalfUp) {
    EXPECT_EQ(round_points(0.35), 0.4);
    EXPECT_EQ(round_points(12.349), 12.3);
}

TEST(Ranking, TiesWithAGroupsFastestAndDoesNotChain) {
    const std::vector<Speed> speeds{{900}, {1000}, {896}, {892}};
    EXPECT_THAT(placed(speeds, &TiePosition::rank), ElementsAre(2, 1, 2, 4));
    EXPECT_THAT(placed(speeds, &TiePosition::speed), ElementsAre(900, 1000, 900, 892));
}

TEST(Ranking, WidensTiesForANoisyMachineButNotForOneUnsteadyEntrant) {
    EXPECT_THAT(placed({{1000, 0.05}, {960, 0.05}}, &TiePosition::rank), ElementsAre(1, 1));
    EXPECT_THAT(placed({{1000}, {960, 0.05}, {500}}, &TiePosition::rank), ElementsAre(1, 2, 3));
}

TEST(Bonus, GoesBySpeedAndTheShareOfEfficiency) {
    EXPECT_THAT(bonuses({{1000}, {800}, {625}, {400}}), ElementsAre(20, 16, 6.3, 0));
}

TEST(Bonus, ByRankGoesToThoseAtOrAboveTheMean) {
    EXPECT_THAT(bonuses({{1000}, {900}, {800}, {100}}, {.bonus_rule = BonusRule::by_rank}),
                ElementsAre(20, 10.5, 1, 0));
}

TEST(Bonus, CappedSurvivesAnEntrantFarAheadOfTheYardstick) {
    const Rubric capped{.bonus_rule = BonusRule::capped};
    const std::vector<Speed> speeds{{7000}, {1100}, {950}, {625}};
    EXPECT_THAT(bonuses(speeds), ElementsAre(20, 3.1, 2.7, 0.9));
    EXPECT_THAT(bonuses(speeds, capped), ElementsAre(20, 18.3, 17.4, 5.7));
    EXPECT_EQ(bonuses({{980}, {800}, {625}}, capped), bonuses({{980}, {800}, {625}}));
    // 1500 Gevals/s stands for three quarters of a yardstick of 2000.
    EXPECT_THAT(bonuses({{8000}, {1600}}, {.parts = {{"bonus", PartKind::contest, 10}},
                                           .threshold = {.full_speed = 1500},
                                           .bonus_rule = BonusRule::capped}),
                ElementsAre(10, 7.4));
}

Timing calls_of(const std::vector<double>& seconds) {
    Timing timing;
    for (const double time : seconds) {
        timing.push_back({"a", 1e9, 0, time});
    }
    return timing;
}

TEST(Speed, IsAllEvaluationsOverTheSumOfMeans) {
    const Timing timing{{"a", 6e9, 0, 1},
                        {"a", 6e9, 0, 1.5},
                        {"a", 6e9, 0, 3},
                        {"a", 6e9, 0, 2.5},
                        {"b", 4e9, 0, 3}};
    EXPECT_DOUBLE_EQ(speed_of(timing).value, 2);
}

TEST(Speed, HardlyMovesWithDisturbedCalls) {
    EXPECT_DOUBLE_EQ(speed_of(calls_of({1, 1, 1, 9, 90})).value, 1 / 1.002);
    EXPECT_DOUBLE_EQ(speed_of(calls_of({1, 1, 1, 1, 0.01})).value, 1 / 0.999);
}

TEST(Speed, LiesBetweenTwoClustersOfCalls) {
    const Timing timing = calls_of({0.985, 0.99, 0.995, 0.99, 1.01, 1.015, 1.015});
    EXPECT_NEAR(speed_of(timing).value, 1, 0.001);
}

TEST(Speed, IsLessUncertainForAShortProcessThatStrays) {
    Timing timing = calls_of({1});
    timing.push_back({"a", 1e9, 1, 1.004});
    EXPECT_NEAR(speed_of(timing).uncertainty, 0.002, 2e-5);
    timing.insert(timing.end(), 15, {"a", 1e9, 0, 1});
    EXPECT_NEAR(speed_of(timing).uncertainty, 0.0006, 2e-5);
}

TEST(Speed, GoesByTheQuickestBurstOfEachProcessExceptAsWritten) {
    const auto seconds_by = [](ClockKind clock) {
        return 1 / speed_of({{"a", 1e9, 0, 1.004, 16, clock},
                             {"a", 1e9, 0, 1, 16, clock},
                             {"a", 1e9, 1, 1.002, 16, clock},
                             {"a", 1e9, 1, 1.006, 16, clock}})
                       .value;
    };
    EXPECT_NEAR(seconds_by(ClockKind::card), 1.001, 1e-9);
    EXPECT_NEAR(seconds_by(ClockKind::card_as_written), 1.003, 1e-9);
}

TEST(Scatter, IsTheStandardErrorOfAllCasesTogether) {
    const double error = standard_error_of({{"a", 1, 0, 0.97},
                                            {"a", 1, 1, 1.03},
                                            {"b", 1, 1, 3.96},
                                            {"b", 1, 0, 4.04},
                                            {"c", 1, 0, 5}});
    EXPECT_NEAR(error, 0.005, 1e-12);
}

} // namespace
} // namespace espgrade
