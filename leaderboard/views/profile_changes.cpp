#include "leaderboard/views/profile_changes.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/profile_view.hpp"

#include <cmath>
#include <fmt/core.h>

namespace espgrade {
namespace {

std::string speed_change(double before, double now, const std::string& unit) {
    // One timing is seldom more exact than this.
    if (std::abs(now / before - 1) < 0.02) {
        return fmt::format("The speed is about the same, at {} {}.", speed_text(now), unit);
    }
    return fmt::format("The speed has {} from {} to {} {}, which is {:.2f} times what it was.",
                       now > before ? "risen" : "fallen", speed_text(before), speed_text(now), unit,
                       now / before);
}

void add_kernel_changes(const ProfiledKernel& before, const ProfiledKernel& now,
                        std::vector<std::string>& changes) {
    if (before.limit != now.limit && before.limit != Bottleneck::unknown &&
        now.limit != Bottleneck::unknown) {
        changes.push_back(fmt::format("{} was limited by {}, and is now limited by {}.", now.name,
                                      words_for(before.limit), words_for(now.limit)));
    }
    if (before.registers && now.registers && before.registers != now.registers) {
        changes.push_back(fmt::format("{} took {} registers a thread, and now takes {}.", now.name,
                                      *before.registers, *now.registers));
    }
    if (before.occupancy && now.occupancy && before.occupancy != now.occupancy) {
        changes.push_back(fmt::format("The occupancy of {} has gone from {} to {}.", now.name,
                                      percent_text(*before.occupancy),
                                      percent_text(*now.occupancy)));
    }
}

void add_advice_not_in(const Profile& other, const Profile& own, std::string_view label,
                       std::vector<std::string>& changes) {
    for (const Advice& step : own.advice) {
        if (std::ranges::count(other.advice, step.code, &Advice::code) == 0) {
            changes.push_back(fmt::format("{}: {}.", label, step.title));
        }
    }
}

} // namespace

std::vector<std::string> changes_between(const Profile& before, const Profile& now) {
    if (before.device != now.device) {
        return {fmt::format(
            "Your last profile was made on another device, {}, so the two are not compared.",
            before.device)};
    }
    std::vector<std::string> changes;
    if (before.speed && now.speed && *before.speed > 0) {
        changes.push_back(speed_change(*before.speed, *now.speed, now.unit));
    }
    add_advice_not_in(now, before, "No longer among the advice", changes);
    add_advice_not_in(before, now, "New in the advice", changes);
    for (const ProfiledKernel& kernel : now.kernels) {
        if (const auto earlier =
                std::ranges::find(before.kernels, kernel.name, &ProfiledKernel::name);
            earlier != before.kernels.end() && before.case_name == now.case_name) {
            add_kernel_changes(*earlier, kernel, changes);
        }
    }
    if (changes.empty()) {
        changes.emplace_back("The findings are the same.");
    }
    return changes;
}

} // namespace espgrade
