#pragma once

#include "harness/judge/trial.hpp"

namespace espgrade {

/// Neither a finding nor a reason means that the tool ran to its end and found nothing.
struct SanitizerReport {
    std::optional<Fault> finding;
    std::string why_unchecked{};
    std::string warning{};
};

/// Runs compute-sanitizer on the smaller of `cases`.
SanitizerReport sanitize(const Bench& bench, const Module& module, SanitizerTool tool,
                         std::span<const Case> cases);

/// `finished` says whether every call came through.
SanitizerReport read_sanitizer_log(const Module& module, SanitizerTool tool, std::string_view log,
                                   bool finished);

} // namespace espgrade
