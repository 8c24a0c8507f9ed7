#pragma once

#include "harness/judge/trial.hpp"

namespace espgrade {

/// Neither a finding nor a reason means that the tool ran to its end and found nothing.
struct SanitizerReport {
    std::optional<Fault> finding;
    std::string why_unchecked{};
    std::string warning{};
    bool ran_out_of_time = false;
    bool lacked_memory = false; ///< The finding may only follow from a refused allocation.

    /// The tool should have given an answer, and gave none.
    [[nodiscard]] bool broke_off() const;
};

/// What a student is told of a report that has a `why_unchecked`.
Note unchecked_note(SanitizerTool tool, const SanitizerReport& report);
/// Whether that note came from a report that broke off.
bool says_broke_off(const Note& note);

/// Runs compute-sanitizer on the smaller of `cases`.
SanitizerReport sanitize(const Bench& bench, const Module& module, SanitizerTool tool,
                         std::span<const Case> cases);

/// `finished` says whether every call came through.
SanitizerReport read_sanitizer_log(const Module& module, SanitizerTool tool, std::string_view log,
                                   bool finished);

} // namespace espgrade
