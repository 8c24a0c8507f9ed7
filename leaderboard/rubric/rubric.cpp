#include "leaderboard/rubric/rubric.hpp"

#include <cmath>

namespace espgrade {

EfficiencyScale efficiency_scale(const Rubric& rubric, double yardstick_speed) {
    if (rubric.full_speed) {
        return {*rubric.full_speed * 2 / 3, *rubric.full_speed};
    }
    return {rubric.zero_share * yardstick_speed, rubric.full_share * yardstick_speed};
}

double round_points(double points) {
    // A half that binary fractions leave a hair short must still go up.
    constexpr double hair = 1e-9;
    return std::floor(points * 10 + 0.5 + hair) / 10;
}

} // namespace espgrade
