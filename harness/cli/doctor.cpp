#include "harness/cli/commands.hpp"
#include "harness/cli/doctor_probes.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/compile/remedies.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

void print_reading(std::string_view subject, const ProbeResult& reading) {
    const std::string label = fmt::format("{:<9}{:<18}", name_of(reading.health), subject);
    print_result(label + wrapped(printable_lines(reading.text), label.size()) + '\n');
}

Assignment in_all_languages(Track track) {
    Assignment assignment = default_assignment(track);
    if (track == Track::cuda) {
        assignment.languages.push_back(Language::python);
    }
    return assignment;
}

/// The probes of one track, and what they have found.
class TrackExam {
public:
    TrackExam(Track track, const PlatformChoice& choice)
        : assignment_(in_all_languages(track)), platform_(assignment_, choice) {
        problems_.use_files();
    }

    /// These may run beside those of other tracks.
    void run_untimed_probes() {
        const bool is_cpu = assignment_.track == Track::cpu;
        if (is_cpu) {
            run("sandbox", probe_protection);
            run("denials", probe_denials);
        }
        run(of_track("device"), probe_device);
        // Every further probe would only fail for the same reason.
        runs_programs_ = run(of_track("program"), probe_program);
        if (runs_programs_) {
            run(of_track("sanitizer"), is_cpu ? probe_address_sanitizer : probe_sanitizer);
        }
        if (runs_programs_ && assignment_.form().takes(Language::python)) {
            python_readings_ = probe_python({platform_, assignment_, problems_});
        }
    }

    /// Prints all readings, and returns whether the track can be graded.
    bool conclude() {
        if (runs_programs_ && platform_.backend->is_timed()) {
            run(of_track("clock"), probe_clock);
            run(of_track("timing"), probe_timing);
        }
        if (runs_programs_ && assignment_.track == Track::cuda && platform_.toolkit) {
            run(of_track("profiler"), probe_profiler);
        }
        std::ranges::move(python_readings_, std::back_inserter(readings_));
        bool is_fit = true;
        for (const auto& [subject, reading] : readings_) {
            print_reading(subject, reading);
            is_fit &= reading.health != Health::failed;
        }
        return is_fit;
    }

private:
    [[nodiscard]] std::string of_track(std::string_view subject) const {
        return fmt::format("{} {}", name_of(assignment_.track), subject);
    }

    bool run(std::string subject, Probe* probe) {
        ProbeResult reading{};
        try {
            reading = probe({platform_, assignment_, problems_});
        } catch (const MachineError& error) {
            reading = {Health::failed, with_remedy(platform_, error.what()) + '.'};
        }
        readings_.emplace_back(std::move(subject), reading);
        return reading.health != Health::failed;
    }

    Assignment assignment_;
    Platform platform_;
    ProblemCache problems_{platform_, assignment_};
    std::vector<std::pair<std::string, ProbeResult>> readings_;
    std::vector<std::pair<std::string, ProbeResult>> python_readings_;
    bool runs_programs_ = false;
};

} // namespace

Exit run_doctor(const PlatformChoice& choice) {
    const auto start = [&](Track track) {
        // The search for a device takes no turn on it, so it has to end before the next track
        // starts. The future keeps a failure until this track's readings are printed.
        auto found = std::async(std::launch::async,
                                [&] { return std::make_unique<TrackExam>(track, choice); });
        found.wait();
        return std::async(std::launch::async, [found = std::move(found)]() mutable {
            std::unique_ptr<TrackExam> exam = found.get();
            exam->run_untimed_probes();
            return exam;
        });
    };
    auto opencl = start(Track::opencl);
    auto cuda = start(Track::cuda);
    auto cpu = start(Track::cpu);
    // The timings need a quiet machine.
    cuda.wait();
    opencl.wait();
    bool is_fit = cpu.get()->conclude();
    is_fit &= cuda.get()->conclude();
    // Many machines have a stray OpenCL driver that no course needs, so it decides no exit status.
    try {
        opencl.get()->conclude();
    } catch (const MachineError& lack) {
        print_reading(
            "opencl device",
            {Health::warning, fmt::format("The OpenCL track cannot run, as {}.", lack.what())});
    }
    return is_fit ? Exit::done : Exit::machine;
}

} // namespace espgrade
