#include "leaderboard/views/history_view.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/chrono.h>

namespace espgrade {

std::string history_text(const History& history, const Standing& row) {
    std::string text;
    for (const SubmissionHistory& submission : history.submissions) {
        if (submission.student != row.student) {
            continue;
        }
        text += fmt::format("submission {}, received {:%Y-%m-%d %H:%M} UTC\n", submission.id,
                            fmt::gmtime(submission.received_at));
        for (const ResultSummary& result : submission.results) {
            text += fmt::format(
                "  {}{} on {}{}\n", name_of(result.verdict),
                result.measurement
                    ? fmt::format(", {} Gevals/s",
                                  speed_text(result.measurement->speed.gevals_per_second))
                    : "",
                printable(result.setup.device), result.id == row.result ? " (this counts)" : "");
        }
    }
    return text;
}

} // namespace espgrade
