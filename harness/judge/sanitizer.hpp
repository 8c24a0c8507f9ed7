// The sanitize stage: looks for invalid accesses and races with NVIDIA's compute-sanitizer, with
// Oclgrind, or with AddressSanitizer.
#pragma once

#include "harness/judge/outcome.hpp"
#include "harness/run/worker_process.hpp"

namespace espgrade {

/// Workers that run under a tool already, and wait for their module.
using WaitingSanitizers = std::map<SanitizerTool, std::unique_ptr<WorkerProcess>>;

/// Starts the tools of compute-sanitizer that these sources are likely to need. That takes them up
/// to a second. One that fails is left out. `awaited` has no path yet, unless it is in Python.
WaitingSanitizers start_sanitizers(const JudgeContext& context, const Sources& sources,
                                   const Module& awaited, std::span<const Case> cases);

/// Adds what both tools find to the check stage's outcome, on a target that has them.
Outcome sanitize(const JudgeContext& context, const Module& module, std::span<const Case> cases,
                 Outcome outcome, WaitingSanitizers waiting = {});

/// How a reason starts if the tool lacks what the code needs, so that another run would not help.
constexpr const char* cannot_follow = "it cannot follow this kernel";

/// With neither a finding nor `why_unchecked`, the tool ran to its end and found nothing.
struct SanitizerReport {
    std::optional<Fault> finding;
    std::string why_unchecked{};
    std::string warning{};
    bool ran_out_of_time = false;
    bool was_refused_memory = false;
    /// The finding has an access without a line, which the compiler has moved or made.
    bool may_be_optimisers_doing = false;

    /// The tool should have given an answer, and gave none.
    [[nodiscard]] bool broke_off() const;
};

/// What a student is told of a report that has a `why_unchecked`.
Note unchecked_note(SanitizerTool tool, const SanitizerReport& report,
                    AccessChecks checks = AccessChecks::compute_sanitizer);
/// Whether that note came from a report that broke off.
bool says_broke_off(const Note& note);

/// Runs one tool on the cases that are small enough and not waived.
SanitizerReport run_sanitizer(const JudgeContext& context, const Module& module, SanitizerTool tool,
                              std::span<const Case> cases,
                              std::unique_ptr<WorkerProcess> waiting = nullptr);

/// `finished` says whether every call came through.
SanitizerReport read_sanitizer_log(const Module& module, SanitizerTool tool, std::string_view log,
                                   bool finished, int processes = 1);

} // namespace espgrade
