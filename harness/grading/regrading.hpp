#pragma once

#include "harness/grading/course_store.hpp"

namespace espgrade {

enum class RegradeMode : std::uint8_t { preview, apply };

/// Stores a regrade's results, has `settle_ranks` work on the database, and gives the outcome. A
/// preview does all of that too, but to a copy.
History store_regrade(const fs::path& folder, Harvest harvest, RegradeMode mode,
                      const Notify& notify, const std::function<void(Store&)>& settle_ranks);

} // namespace espgrade
