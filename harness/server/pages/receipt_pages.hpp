// A receipt's page, and the files that came with it.
#pragma once

#include "harness/server/receipt_view.hpp"

namespace espgrade {

/// For a template: what a receipt's page and a list of receipts both show.
Json receipt_values(const ReceiptView& view, const Exchange& exchange);

} // namespace espgrade
