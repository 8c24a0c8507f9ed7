#include "harness/cli/commands.hpp"
#include "harness/cli/doctor_probes.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

bool passes(const JudgeContext& context, std::string_view subject, Probe* probe) {
    ProbeResult reading{};
    try {
        reading = probe(context);
    } catch (const MachineError& error) {
        reading = {Health::failed, error.what()};
    }
    const std::string label = fmt::format("{:<9}{:<16}", name_of(reading.health), subject);
    print_result(label + wrapped(printable_lines(reading.text), label.size()) + '\n');
    return reading.health != Health::failed;
}

} // namespace

Exit run_doctor(const PlatformChoice& choice) {
    bool is_fit = true;
    for (const Track track : {Track::cpu, Track::cuda}) {
        const Course course = default_course(track);
        const Platform platform(course, choice);
        ProblemCache problems(platform, course);
        const JudgeContext context{platform, course, problems};
        const auto test = [&](std::string_view subject, Probe* probe) {
            is_fit &= passes(context, fmt::format("{} {}", name_of(track), subject), probe);
        };
        if (track == Track::cpu) {
            is_fit &= passes(context, "sandbox", probe_protection);
            is_fit &= passes(context, "denials", probe_denials);
        }
        test("device", probe_device);
        test("program", probe_program);
        if (track == Track::cuda) {
            test("sanitizer", probe_sanitizer);
        }
        if (platform.backend->is_timed()) {
            test("clock", probe_clock);
            test("timing", probe_timing);
        }
    }
    return is_fit ? Exit::done : Exit::machine;
}

} // namespace espgrade
