#pragma once

#include "harness/course/assignment.hpp"
#include "leaderboard/store/store.hpp"
#include "leaderboard/views/result_view.hpp"
#include "leaderboard/views/totals_view.hpp"

namespace espgrade {

/// Reads the results that a history lists, as one kind of reader may see them. Staff see all of a
/// result, and a student what secret_inputs.hpp allows.
struct ResultLookup {
    mutable Store store;
    const Assignment& assignment;
    const History& history;
    Reader reader;

    /// Of the submission that stands for the student.
    [[nodiscard]] Result of(const Standing& row) const;
    [[nodiscard]] Result of(const Score& score) const;
};

} // namespace espgrade
