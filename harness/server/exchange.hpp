// What a route works with.
#pragma once

#include "harness/grading/result_lookup.hpp"
#include "harness/server/access.hpp"
#include "harness/server/kit_cache.hpp"
#include "harness/server/marking_claims.hpp"
#include "harness/server/queue/queue_process.hpp"
#include "harness/server/reception.hpp"
#include "harness/server/snapshot_keeper.hpp"
#include "leaderboard/store/draft_store.hpp"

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
    GroupWriter<DraftSave, DraftId> drafts{
        [this](auto saves) { return DraftStore(writing).save(saves); }};
    KitCache kits;
    MarkingClaims marking;
    std::mutex deciding; ///< Held from checking a decision until it is stored.
    /// So that a double click stores a decision once. `deciding` guards it.
    std::set<std::string> confirmed_previews;
    QueueProcess queue;
};

/// One request.
struct Exchange {
    ServerParts& server;
    const HttpRequest& request;
    const Snapshot& snapshot;
    std::string_view query;
    std::string_view path_end{};   ///< What a route's * stands for.
    std::string assignment_name{}; ///< From the path or the query. Empty if neither has one.
    std::optional<Visitor> visitor{};
    std::vector<FormPart> parts{};

    /// Of the query, or of the form that was posted.
    [[nodiscard]] std::string field(std::string_view name) const;
    /// 0 unless the field is a whole number.
    [[nodiscard]] std::int64_t number(std::string_view name) const;
    /// Leads from this request's address to the site's folder: "" or "../".
    [[nodiscard]] std::string root() const;
    /// For routes that nobody else reaches.
    [[nodiscard]] const Visitor& known_visitor() const;
    [[nodiscard]] Reader reader() const {
        return visitor && visitor->is_staff() ? Reader::staff : Reader::student;
    }
    [[nodiscard]] const Calendar& calendar() const { return snapshot.course.calendar; }

    /// The assignment that the request names, or else the only one. Null for the course as a whole.
    /// Throws the same Refusal for one that has yet to open as for one that does not exist.
    [[nodiscard]] const AssignmentState* named_assignment() const;
    /// The same, but without a name it is the only one that has opened. Throws a Refusal.
    [[nodiscard]] const AssignmentState& one_assignment() const;
    /// Only for a receipt that own_receipt or receipts_of has given.
    [[nodiscard]] const AssignmentState& assignment_of(const Receipt& receipt) const {
        return *snapshot.state.numbered(receipt.assignment);
    }

    /// The server's connection for reading. `own` may be null, for the whole course.
    [[nodiscard]] Store store(const AssignmentState* own) const {
        return server.reading.of_same_assignment(own != nullptr ? own->store
                                                                : snapshot.state.store);
    }
    /// The connection for writing, in the visitor's name.
    [[nodiscard]] Store writing_store(const AssignmentState& own) const {
        return server.writing.of_same_assignment(own.store).acting_as(known_visitor().account.name);
    }
    [[nodiscard]] ReceiptStore receipts() const { return ReceiptStore(server.reading); }
    [[nodiscard]] ResultLookup results(const AssignmentState& own) const {
        return {store(&own), own.assignment, own.history, reader()};
    }
    [[nodiscard]] Receipt receive(ReceiptKind kind, const std::vector<FormPart>& files) const;
    /// Whom a page is about: the visitor, or for staff the student in the field `id`. Throws a
    /// Refusal.
    [[nodiscard]] std::string student() const;
    /// What the student has yet to send beside the code. It counts the files of `latest`, if given,
    /// which may be newer than the snapshot.
    [[nodiscard]] Words missing_files(const std::string& student, const AssignmentState& own,
                                      const Receipt* latest = nullptr) const;
    /// Throws the same Refusal for a classmate's as for one that does not exist.
    [[nodiscard]] Receipt own_receipt(std::string_view id) const;
    /// The student whom a receipt, a draft or a request counts for.
    template <class Record> [[nodiscard]] std::string owner_of(const Record& record) const {
        // A token may be newer than the snapshot's roster.
        const bool is_own = visitor && !visitor->is_staff() && record.student == visitor->own_id &&
                            record.known_as == visitor->known_as;
        return is_own ? visitor->account.name
                      : snapshot.history.roster.current_owner(record.student, record.known_as);
    }
    /// The latest, newest first. `own` may be null, for the whole course.
    [[nodiscard]] std::vector<Receipt> receipts_of(const std::string& student,
                                                   const AssignmentState* own, int most = 15) const;
    [[nodiscard]] int quota_left(ReceiptKind kind, const AssignmentState& own) const;
    /// Whether its hand-ins wait for the staff to mend something.
    [[nodiscard]] bool is_stalled(const AssignmentState& own) const {
        return server.queue.status().holds_up(own.assignment.name);
    }
    /// `current` is the path of the page's entry in the menu.
    [[nodiscard]] HttpResponse page(const Page& content, std::string_view current = "-") const;
};

} // namespace espgrade
