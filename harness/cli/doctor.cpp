#include "harness/cli/commands.hpp"
#include "harness/cli/doctor_probes.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/compile/remedies.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

void print_reading(std::string_view subject, const ProbeResult& reading) {
    const std::string label = fmt::format("{:<9}{:<18}", name_of(reading.health), subject);
    print_result(label + wrapped(printable_lines(reading.text), label.size()) + '\n');
}

bool passes(const JudgeContext& context, std::string_view subject, Probe* probe) {
    ProbeResult reading{};
    try {
        reading = probe(context);
    } catch (const MachineError& error) {
        reading = {Health::failed, with_remedy(context.platform, error.what()) + '.'};
    }
    print_reading(subject, reading);
    return reading.health != Health::failed;
}

bool is_fit_for(Track track, const PlatformChoice& choice) {
    const Assignment assignment = default_assignment(track);
    const Platform platform(assignment, choice);
    ProblemCache problems(platform, assignment);
    const JudgeContext context{platform, assignment, problems};
    bool is_fit = true;
    const auto test = [&](std::string_view subject, Probe* probe) {
        const bool has_passed =
            passes(context, fmt::format("{} {}", name_of(track), subject), probe);
        is_fit &= has_passed;
        return has_passed;
    };
    if (track == Track::cpu) {
        is_fit &= passes(context, "sandbox", probe_protection);
        is_fit &= passes(context, "denials", probe_denials);
    }
    test("device", probe_device);
    // Every further probe would only fail for the same reason.
    if (!test("program", probe_program)) {
        return false;
    }
    test("sanitizer", track == Track::cpu ? probe_address_sanitizer : probe_sanitizer);
    if (platform.backend->is_timed()) {
        test("clock", probe_clock);
        test("timing", probe_timing);
    }
    return is_fit;
}

} // namespace

Exit run_doctor(const PlatformChoice& choice) {
    bool is_fit = is_fit_for(Track::cpu, choice);
    is_fit &= is_fit_for(Track::cuda, choice);
    // Many machines have a stray OpenCL driver that no course needs, so it decides no exit status.
    try {
        is_fit_for(Track::opencl, choice);
    } catch (const MachineError& lack) {
        print_reading(
            "opencl device",
            {Health::warning, fmt::format("The OpenCL track cannot run, as {}.", lack.what())});
    }
    return is_fit ? Exit::done : Exit::machine;
}

} // namespace espgrade
