// What the right and the wrong cases show together, which is often more than any one of them does.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

CaseFacts facts_of(const Problem& problem, const Call& call, bool is_right);

/// A rule about one size that tells the right cases from the wrong ones.
struct SizeRule {
    std::string fact;  ///< "It is right whenever n is a multiple of 256, and wrong for 31 and 33."
    std::string guess; ///< The usual cause of that.
    bool is_about_remainders = false;
};

std::optional<SizeRule> size_rule_of(const Task& task, std::span<const CaseFacts> cases);

/// If the count of blocks is a size divided and rounded down, and the cases with a remainder fail.
std::optional<Note> rounded_down_grid(const Task& task, Track track,
                                      std::span<const CaseFacts> cases);

/// If the error is small, and grows steadily with the length of a sum until it passes the
/// tolerance.
std::optional<Note> rounding_in_long_sum(std::span<const CaseFacts> cases);

/// One of the emulator's remarks that comes with every wrong answer, and seldom with a right one.
std::optional<Note> remark_behind_wrong_answers(const Feedback& remarks,
                                                std::span<const CaseFacts> cases);

} // namespace espgrade
