#include "leaderboard/views/changes_view.hpp"

#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

std::string state_of(const Standing& row) {
    const std::optional<Verdict> verdict = row.verdict();
    const std::optional<Speed> speed = row.speed();
    return fmt::format("{}{}{}", verdict ? name_of(*verdict) : "not judged",
                       speed ? fmt::format(" at {} Gevals/s", speed_text(speed->gevals_per_second))
                             : "",
                       row.rank ? fmt::format(", rank {}", *row.rank) : "");
}

/// Empty where it is the decision that was just made.
std::string reason_for_change(const Standing& then, const Standing& now) {
    if (state_of(then) != state_of(now)) {
        return fmt::format("  was {}; is {}\n", state_of(then), state_of(now));
    }
    return then.earned.values == now.earned.values || then.deadlines.values != now.deadlines.values
               ? ""
               : "  the yardstick, a classmate's speed or the submission that counts has changed\n";
}

} // namespace

std::string changes_text(const Standings& before, const Standings& after) {
    std::map<std::string_view, const Standing*> earlier;
    for (const Standing& row : before.rows) {
        earlier[row.student()] = &row;
    }
    std::string text;
    for (const Standing& now : after.rows) {
        const Standing& then = earlier.contains(now.student()) ? *earlier[now.student()] : now;
        std::vector<std::string> changes;
        for (const Part part : all_parts) {
            if (then.points(part) != now.points(part)) {
                changes.push_back(fmt::format("{} {} → {}", name_of(part),
                                              points_text(then.points(part)),
                                              points_text(now.points(part))));
            }
        }
        if (then.exam != now.exam) {
            changes.push_back(
                fmt::format("exam {} → {}", points_text(then.exam), points_text(now.exam)));
        }
        if (!changes.empty()) {
            text += fmt::format("{}: {}\n{}", printable(now.student()), fmt::join(changes, ", "),
                                reason_for_change(then, now));
        }
    }
    return text.empty() ? "Nobody's points change.\n" : text;
}

} // namespace espgrade
