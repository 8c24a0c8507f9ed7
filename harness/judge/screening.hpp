#pragma once

#include "harness/judge/trial.hpp"

namespace espgrade {

/// Runs `cases` in one process. It measures nothing, so several may run at once.
Outcome run_cases(const Bench& bench, const Module& module, std::span<const Case> cases);

/// The same, and on a GPU under both sanitizers as well.
Outcome screen(const Bench& bench, const Module& module, std::span<const Case> cases);

} // namespace espgrade
