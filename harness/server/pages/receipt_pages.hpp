// How a receipt and its result are shown, on their own page and beside the editor.
#pragma once

#include "harness/server/receipt_view.hpp"
#include "leaderboard/views/source_view.hpp"

namespace espgrade {

/// A receipt's state in words, in the colour of its verdict.
std::string badge_html(std::optional<Verdict> verdict, const std::string& state);
std::string badge_html(const Score& score);

/// The code that the receipt is for, with the result's findings at its lines.
Listing listing_of(const ReceiptView& view, const Sources& sources);
/// Empty for a trial whose code is no longer kept.
Sources sources_of(const Receipt& receipt, const Exchange& exchange);

enum class CodeIs : std::uint8_t { listed, in_an_editor };
/// The progress or the result, and then the facts of the receipt.
std::string receipt_html(const ReceiptView& view, const Listing& listing, CodeIs code,
                         const Exchange& exchange);
/// How often a page should ask for that again, in seconds.
std::string refresh_seconds(const Receipt& receipt);

/// A table of the student's latest uploads. Empty if there are none.
std::string latest_receipts_html(const std::vector<Receipt>& receipts, const Exchange& exchange);

} // namespace espgrade
