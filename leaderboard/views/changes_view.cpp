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
        if (!changes.empty()) {
            text +=
                fmt::format("{}: {}\n  {}\n", printable(now.student()), fmt::join(changes, ", "),
                            state_of(then) != state_of(now)
                                ? fmt::format("was {}; is {}", state_of(then), state_of(now))
                                : "the yardstick, a classmate, a deadline or the submission that "
                                  "counts has changed");
        }
    }
    return text.empty() ? "Nobody's points change.\n" : text;
}

} // namespace espgrade
