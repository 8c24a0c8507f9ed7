// Causes that show when a wrong case is run again, with one thing changed.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

/// What fresh processes make of a wrong case.
struct Repetition {
    /// Why the answer does not repeat. If it does, the other causes can be trusted.
    std::optional<Note> instability{};
    bool is_right_alone = false;
    /// It changes with what new memory holds.
    std::optional<Note> unwritten_memory{};
};

/// `shown` is one of `failures`, which come smallest first.
Repetition repeat(const JudgeContext& context, const Module& module, const WrongAnswer& shown,
                  const std::vector<WrongAnswer>& failures);

/// If the answer stays the same when the first or the last part of an input changes, though it
/// should not. That finds a loop that ends early also where its output is only a sum.
std::optional<Note> ignored_input(const JudgeContext& context, const Module& module,
                                  const WrongAnswer& wrong);

} // namespace espgrade
