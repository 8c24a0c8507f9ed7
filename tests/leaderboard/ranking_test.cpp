#include "leaderboard/rubric/ranking.hpp"

#include <gmock/gmock.h>

namespace espgrade {
namespace {

using testing::ElementsAre;

template <class Field>
std::vector<Field> placed(const std::vector<Speed>& speeds, Field Placing::* field) {
    std::vector<Field> values;
    for (const Placing& placing : place(speeds, {})) {
        values.push_back(placing.*field);
    }
    return values;
}

std::vector<double> bonuses(const std::vector<Speed>& speeds, const Rubric& rubric = {}) {
    std::vector<double> points;
    for (const Placing& placing : place(speeds, rubric)) {
        points.push_back(bonus_of(
            placing, efficiency_scale({}, 1000).share_at(placing.gevals_per_second), rubric));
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
    EXPECT_THAT(placed(speeds, &Placing::rank), ElementsAre(2, 1, 2, 4));
    EXPECT_THAT(placed(speeds, &Placing::gevals_per_second), ElementsAre(900, 1000, 900, 892));
}

TEST(Ranking, WidensTiesForANoisyMachineButNotForOneUnsteadyEntrant) {
    EXPECT_THAT(placed({{1000, 0.05}, {960, 0.05}}, &Placing::rank), ElementsAre(1, 1));
    EXPECT_THAT(placed({{1000}, {960, 0.05}, {500}}, &Placing::rank), ElementsAre(1, 2, 3));
}

TEST(Bonus, GoesBySpeedAndTheShareOfEfficiency) {
    EXPECT_THAT(bonuses({{1000}, {800}, {625}, {400}}), ElementsAre(20, 16, 6.3, 0));
}

TEST(Bonus, ByRankGoesToThoseAtOrAboveTheMean) {
    EXPECT_THAT(bonuses({{1000}, {900}, {800}, {100}}, {.bonus_rule = BonusRule::by_rank}),
                ElementsAre(20, 10.5, 1, 0));
}

TEST(Speed, IsAllEvaluationsOverTheSumOfMedians) {
    const Timing timing{{"a", 6e9, 0, 1}, {"a", 6e9, 0, 2}, {"a", 6e9, 0, 90}, {"b", 4e9, 0, 3}};
    EXPECT_DOUBLE_EQ(speed_of(timing).gevals_per_second, 2);
}

} // namespace
} // namespace espgrade
