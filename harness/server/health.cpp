#include "harness/server/health.hpp"

#include "harness/grading/course_standings.hpp"

#include <fmt/core.h>

namespace espgrade {

ServerHealth::ServerHealth(const Exchange& exchange)
    : status(exchange.server.queue.status()), crashes(exchange.server.queue.crashes()),
      open(exchange.receipts().open()), troubles(exchange.server.snapshots.troubles()) {
    constexpr std::uintmax_t low_disk_bytes = 256 * mebibyte;
    for (const Receipt& receipt : open) {
        waiting += receipt.state == ReceiptState::queued ? 1 : 0;
        longest_wait = std::max(longest_wait, exchange.request.received_at - receipt.submitted_at);
    }
    if (status.is_stalled) {
        troubles.push_back("Judging is paused: " + status.trouble);
    }
    const Snapshot& snapshot = exchange.snapshot;
    bool does_not_count = false;
    for (const AssignmentState& own : snapshot.state.assignments) {
        const auto device = status.devices.find(own.assignment.name);
        if (const std::string reason =
                device == status.devices.end()
                    ? ""
                    : why_results_do_not_count(device->second, own.history, own.standings,
                                               own.assignment);
            !reason.empty()) {
            troubles.push_back(snapshot.course.has_several() ? own.assignment.name + ": " + reason
                                                             : reason);
            does_not_count = true;
        }
    }
    if (status.lacks_gpu && !does_not_count) {
        troubles.emplace_back(
            "The server has no GPU, so its results are provisional and earn no points for speed. "
            "`espgrade doctor` says why; if that is meant, start it with --emulate.");
    }
    if (const Words& strangers = exchange.snapshot.strangers; !strangers.empty()) {
        troubles.push_back(fmt::format("These students have a token, but are not on the roster: "
                                       "{:.300}. Add them to it, or revoke their tokens.",
                                       join(strangers, ", ")));
    }
    free_bytes = fs::space(exchange.server.folder).available;
    if (free_bytes < low_disk_bytes) {
        troubles.push_back(
            fmt::format("The course's disk has only {} MiB left.", free_bytes / mebibyte));
    }
}

} // namespace espgrade
