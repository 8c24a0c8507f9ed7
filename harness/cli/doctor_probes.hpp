// Tests of this machine, made by really doing what grading does. No probe is a solution, as
// students have this program too.
#pragma once

#include "harness/judge/check.hpp"

namespace espgrade {

/// A warning leaves grades right, but less sure or less complete than they could be.
enum class Health : std::uint8_t { ok, warning, failed };
template <> inline constexpr std::array enum_names<Health>{"ok", "warning", "failed"};

struct ProbeResult {
    Health health;
    std::string text; ///< What was seen, and how to mend it.
};

/// Each may throw a MachineError, which is a failure too.
using Probe = ProbeResult(const JudgeContext&);

Probe probe_protection;
Probe probe_device;
Probe probe_program;
Probe probe_denials;
Probe probe_address_sanitizer;
Probe probe_sanitizer;
Probe probe_profiler;
Probe probe_clock;
Probe probe_timing;

/// The interpreter and each of its libraries, by their subjects. Only a course that takes Python
/// needs them, so none of these fails.
std::vector<std::pair<std::string, ProbeResult>> probe_python(const JudgeContext& context);

} // namespace espgrade
