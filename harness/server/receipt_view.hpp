// A receipt with what has become of it, as the visitor may see that.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

struct ReceiptView {
    /// Still running while its result has not reached the snapshot, so that the ranking and the
    /// points never lag behind a verdict.
    Receipt receipt;
    std::optional<Verdict> verdict{}; ///< Empty until it is done.
    double speed = 0;                 ///< 0 if it was not timed.
    // Only view_of fills in these two.
    std::optional<Result> result{};
    std::optional<ExpectedPoints> outlook{};
};

/// For a list. It reads nothing from the database.
ReceiptView brief_view_of(Receipt receipt, const Exchange& exchange);
ReceiptView view_of(Receipt receipt, const Exchange& exchange);

/// "number 3 in the queue", "being judged" or the verdict.
std::string state_text(const ReceiptView& view);
/// With its unit; empty for 0.
std::string speed_text(double speed, const Rubric& rubric);
/// "Hand-in 7"
std::string title_of(const Receipt& receipt);

} // namespace espgrade
