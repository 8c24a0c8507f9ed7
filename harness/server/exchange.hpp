// What a route works with.
#pragma once

#include "harness/grading/result_lookup.hpp"
#include "harness/server/access.hpp"
#include "harness/server/queue/queue_process.hpp"
#include "harness/server/reception.hpp"
#include "harness/server/snapshot_keeper.hpp"

namespace espgrade {

struct ServerParts {
    ServerParts(fs::path course_folder, const QueueOptions& options, Notify on_news);

    fs::path folder;
    Notify notify;
    SnapshotKeeper snapshots;
    /// Two connections, so that a page never queues behind a write that waits for the disk.
    Store reading;
    Store writing;
    Access access{reading};
    Reception reception{reading, writing};
    QueueProcess queue;
};

/// One request.
struct Exchange {
    ServerParts& server;
    const HttpRequest& request;
    const Snapshot& snapshot;
    std::string_view query;
    std::string_view path_end{}; ///< What a route's * stands for.
    std::optional<Visitor> visitor{};
    std::vector<FormPart> parts{};

    /// Of the query, or of the form that was posted.
    [[nodiscard]] std::string field(std::string_view name) const;
    /// For routes that nobody else reaches.
    [[nodiscard]] const Visitor& known_visitor() const;
    [[nodiscard]] ReceiptStore receipts() const { return ReceiptStore(server.reading); }
    [[nodiscard]] ResultLookup results() const;
    [[nodiscard]] const Calendar& calendar() const {
        return snapshot.course.assignment.rubric.calendar;
    }

    [[nodiscard]] Receipt receive(ReceiptKind kind) const;
    /// Throws the same Refusal for a classmate's as for one that does not exist.
    [[nodiscard]] Receipt own_receipt(std::string_view id) const;
    /// The student whom it counts for.
    [[nodiscard]] std::string owner_of(const Receipt& receipt) const;
    /// The latest, newest first.
    [[nodiscard]] std::vector<Receipt> receipts_of(const std::string& student) const;
    [[nodiscard]] int quota_left(ReceiptKind kind) const;
    /// `current` is the path of the page's entry in the menu.
    [[nodiscard]] HttpResponse page(const Page& content, std::string_view current = "-") const;
};

} // namespace espgrade
