// Who is to be marked for a manual part, and how far that has come.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

/// A student, or a team whose members get one mark together.
struct MarkingEntry {
    std::vector<const Standing*> members; ///< Never empty, and in the order of their ids.
    std::string title;                    ///< It is not made printable.
    std::optional<Mark> mark{};           ///< The latest of any member's.
    bool is_marked = false;               ///< Every member has a mark.
    bool members_differ = false;          ///< In their points.
    bool may_withdraw_alone = false;      ///< The mark did not come in one file with others' marks.
    std::string open_for{};               ///< Another member of staff who is reading it.

    [[nodiscard]] const std::string& student() const { return members.front()->person.student; }
    /// The hand-ins with code that the mark is for, oldest first. Someone who has changed teams
    /// also has those of their earlier team, which are left out unless there are no others.
    [[nodiscard]] std::vector<const Score*> hand_ins(const History& history) const;
};

class MarkingList {
public:
    /// It reads the marks from the database, as the snapshot may lack the latest.
    MarkingList(const AssignmentState& state, const Part& marked, const Exchange& exchange);

    /// Throws a Refusal for someone who is not in the course.
    [[nodiscard]] const MarkingEntry& entry_of(const std::string& student) const;
    /// Claims the first entry after `start` that is neither marked nor open for someone else. It
    /// goes on from the top, and with a null `start` it begins there. Returns null if there is
    /// none.
    [[nodiscard]] const MarkingEntry* claim_next(const MarkingEntry* start) const;
    /// Tells the other markers that the visitor is reading it. Returns false if one of them is too.
    bool claim(const MarkingEntry& entry) const; // NOLINT(modernize-use-nodiscard)

    /// Names the assignment and the part.
    [[nodiscard]] std::string query() const;
    [[nodiscard]] std::string address_of(const MarkingEntry& entry) const;
    [[nodiscard]] std::size_t count_marked() const;

    const AssignmentState& own;
    const Part& part;
    std::vector<MarkingEntry> entries; ///< In the order of their first members' ids.

private:
    const Exchange& exchange_;
};

/// The latest of these marks that any of the entry's members has for the part. Null if there is
/// none.
const Mark* latest_mark_among(const std::vector<Mark>& marks, const MarkingEntry& entry,
                              const Part& part);

} // namespace espgrade
