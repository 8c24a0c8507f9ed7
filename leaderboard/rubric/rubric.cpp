#include "leaderboard/rubric/rubric.hpp"

#include <cmath>

namespace espgrade {

bool names_device(std::string_view part, std::string_view device) {
    const auto lower = [](unsigned char character) { return std::tolower(character); };
    return part.empty() || !std::ranges::search(device, part, {}, lower, lower).empty();
}

const Threshold& threshold_on(std::string_view device, const Rubric& rubric) {
    const auto machine = std::ranges::find_if(
        rubric.machines, [&](const NamedMachine& one) { return names_device(one.device, device); });
    return machine != rubric.machines.end() ? machine->threshold : rubric.threshold;
}

EfficiencyScale efficiency_scale(const Threshold& threshold, double yardstick_speed) {
    if (threshold.full_speed) {
        return {*threshold.full_speed * 2 / 3, *threshold.full_speed};
    }
    return {threshold.zero_share * yardstick_speed, threshold.full_share * yardstick_speed};
}

RatedSpeed rate(Speed speed, double yardstick_speed, const Threshold& threshold) {
    return {speed, yardstick_speed, efficiency_scale(threshold, yardstick_speed),
            threshold.full_speed ? *threshold.full_speed / Threshold{}.full_share
                                 : yardstick_speed};
}

double round_points(double points) {
    // A half that binary fractions leave a hair short must still go up.
    constexpr double hair = 1e-9;
    return std::floor(points * 10 + 0.5 + hair) / 10;
}

} // namespace espgrade
