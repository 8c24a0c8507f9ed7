// A receipt with what has become of it, as the visitor may see that.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

struct ReceiptView {
    /// Still running while its result has not reached the snapshot, so that the ranking and the
    /// points never lag behind a verdict.
    Receipt receipt;
    std::optional<Result> result{};
    std::optional<ExpectedPoints> outlook{};
};

ReceiptView view_of(Receipt receipt, const Exchange& exchange);

/// "number 3 in the queue", "being judged" or the verdict.
std::string state_text(const ReceiptView& view);
/// With its unit; empty if it was not timed.
std::string speed_text(const ReceiptView& view, const Exchange& exchange);

} // namespace espgrade
