#include "harness/grading/examiner.hpp"

#include "harness/build/compiler.hpp"
#include "harness/judge/screening.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/timing/card_monitor.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <future>

namespace espgrade {
namespace {

constexpr int self_check_calls = 3;

bool ran_out_of_time(const Outcome& outcome) {
    return outcome.too_slow_on || (outcome.fault && outcome.fault->verdict == Verdict::time_limit);
}

bool may_be_neighbours_doing(const Outcome& outcome) {
    return ran_out_of_time(outcome) || outcome.is_inconclusive || outcome.lacked_memory ||
           outcome.outside_signal != 0;
}

} // namespace

Examiner::Examiner(const Platform& platform, const Course& course, Seeds seeds, Purpose purpose,
                   Listeners listeners)
    : oracle_(platform, course, std::move(seeds)), bench_{platform, course, oracle_},
      purpose_(purpose), listeners_(std::move(listeners)),
      stopwatch_(bench_, purpose == Purpose::grading ? course.timing.calls : self_check_calls),
      steadiness_({[this] { return disturbance(); }, [this] { return time_yardstick(); }},
                  course.timing.drift, listeners_.notify) {}

Result Examiner::result_of(Outcome outcome) const {
    Result result{Verdict::accepted, "Right on every case.", bench_.platform.machine, {}, {}};
    if (outcome.fault) {
        result.verdict = outcome.fault->verdict;
        result.message = std::move(outcome.fault->message);
        result.feedback = std::move(outcome.fault->feedback);
    } else if (outcome.too_slow_on) {
        result.message =
            fmt::format("Right on every case that it finished, but too slow to be timed: "
                        "case {} takes it over {:g} s.",
                        *outcome.too_slow_on, bench_.course.limits.large_case.count());
        result.feedback.add(NoteKind::unchecked, "too_slow",
                            "The large cases from that one on. The working points are kept.");
    }
    merge_feedback(result.feedback, outcome.remarks);
    if (bench_.platform.target() == Target::emulated && result.verdict != Verdict::compile_error) {
        result.message = outcome.fault ? result.message : "Right on every small case.";
        result.feedback.add(NoteKind::unchecked, "emulated",
                            fmt::format("Speed, the large cases and the order of work between "
                                        "streams. This ran on the emulator, as {}.",
                                        bench_.platform.why_emulated));
    }
    return result;
}

Result Examiner::machine_failure(const std::exception& error) const {
    return {Verdict::machine_error,
            fmt::format("Not judged: {}.", error.what()),
            bench_.platform.machine,
            {},
            {}};
}

void Examiner::take_turn(std::optional<DeviceTurn>& turn, LockMode mode) {
    // All threads wait at once, and one line says enough.
    turn.emplace(bench_.platform, mode, [this](std::string_view text) {
        std::call_once(said_waiting_, listeners_.notify, text);
    });
}

Candidate Examiner::candidate_of(Module module, Outcome outcome) const {
    merge_feedback(outcome.remarks, module.remarks);
    const bool can_be_timed = !outcome.fault && bench_.platform.target() != Target::emulated;
    return {result_of(std::move(outcome)), can_be_timed ? std::move(module) : Module{}};
}

Outcome Examiner::build_and_screen(const Sources& sources, Module& module,
                                   std::span<const Case> cases, LockMode mode) {
    const Platform& platform = bench_.platform;
    std::optional<DeviceTurn> turn;
    // A compiler takes cores from a timing on the processor, but nothing from one on the GPU.
    if (platform.target() == Target::cpu) {
        take_turn(turn, mode);
    }
    if (module.path.empty()) {
        Build build = compile(platform, bench_.course, sources);
        if (auto* fault = std::get_if<Fault>(&build)) {
            return {.fault = *fault, .is_inconclusive = fault->compiler_ran_out_of_time};
        }
        std::get<Module>(build).waivers = std::move(module.waivers);
        module = std::get<Module>(std::move(build));
    }
    if (!turn) {
        take_turn(turn, mode);
    }
    Outcome outcome = espgrade::screen(bench_, module, cases);
    if (outcome.lacked_memory && mode == LockMode::exclusive) {
        if (const std::string trouble = disturbance(); !trouble.empty()) {
            throw MachineError("the GPU had no memory for it while " + trouble);
        }
    }
    return outcome;
}

Candidate Examiner::screen_among_others(const Sources& sources, std::span<const Case> cases,
                                        const Waivers& waivers) {
    // A check on the emulator shares nothing, so a second run would only repeat the first.
    const bool has_neighbours =
        purpose_ == Purpose::grading || bench_.platform.target() != Target::emulated;
    Module module{.waivers = waivers};
    try {
        Outcome outcome = build_and_screen(sources, module, cases, LockMode::shared);
        if (!has_neighbours || !may_be_neighbours_doing(outcome)) {
            return candidate_of(std::move(module), std::move(outcome));
        }
    } catch (const MachineError& error) {
        if (purpose_ != Purpose::grading) {
            return {machine_failure(error), {}};
        }
    }
    return {.module = std::move(module), .awaits_run_alone = true};
}

Candidate Examiner::screen_alone(const Sources& sources, Module module,
                                 std::span<const Case> cases) {
    try {
        Outcome outcome = build_and_screen(sources, module, cases, LockMode::exclusive);
        return candidate_of(std::move(module), std::move(outcome));
    } catch (const MachineError& error) {
        return {machine_failure(error), {}};
    }
}

Candidate Examiner::screen(const Sources& sources, std::span<const Case> cases) {
    Candidate candidate = screen_among_others(sources, cases, {});
    return candidate.awaits_run_alone ? screen_alone(sources, std::move(candidate.module), cases)
                                      : std::move(candidate);
}

void Examiner::prepare_timing(std::size_t submissions) {
    // Among so many, someone is likely to need extra rounds.
    constexpr std::size_t many = 20;
    if (bench_.platform.target() != Target::gpu) {
        return;
    }
    const TimingPlan& plan = bench_.course.timing;
    const bool expects_extra_rounds = submissions >= many && plan.extra > Seconds(0);
    try {
        std::optional<DeviceTurn> turn;
        take_turn(turn, LockMode::shared);
        oracle_.prepare_large((expects_extra_rounds ? stopwatch_.most_calls() : plan.calls) + 1);
    } catch (const MachineError&) {
        return; // measure() tries again, with the device to itself, and says what is wrong.
    }
}

std::string Examiner::disturbance() const {
    const std::optional<Gpu>& gpu = bench_.platform.gpu;
    const CardState state = (gpu ? card_state(*gpu) : std::nullopt).value_or(CardState{});
    if (state.programs > 0 && !bench_.course.timing.allow_other_programs) {
        return "another program is using the GPU";
    }
    return state.is_throttled ? "the GPU is throttled" : "";
}

double Examiner::time_yardstick() {
    const Timing timing = stopwatch_.time_yardstick();
    listeners_.on_yardstick(timing);
    return yardstick_speeds_.emplace_back(speed_of(timing).gevals_per_second);
}

std::optional<double> Examiner::yardstick_speed() const {
    return yardstick_speeds_.empty() ? std::nullopt : std::optional(median(yardstick_speeds_));
}

std::size_t Examiner::timings_in_a_row() const {
    // A GPU seldom drifts, and timing its yardstick costs as much as timing a submission.
    return bench_.platform.target() == Target::gpu ? 8 : 1;
}

void Examiner::keep_steady(std::size_t count, const Steadiness::Measure& measure) {
    const DeviceTurn turn(bench_.platform, LockMode::exclusive, listeners_.notify);
    if (purpose_ == Purpose::grading) {
        steadiness_.run(count, measure);
        return;
    }
    if (yardstick_speeds_.empty()) {
        time_yardstick();
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (const std::string trouble = disturbance(); measure(i) && !trouble.empty()) {
            listeners_.notify(trouble + ", so the speed may be off");
        }
    }
}

void Examiner::comment_on_speed(const Module& module, const TimedCall& call, Result& result) {
    constexpr double share_beyond_hints = 0.9;
    const Platform& platform = bench_.platform;
    const double speed = speed_of(result.timing).gevals_per_second;
    const double share = speed / yardstick_speed().value_or(speed);
    std::vector<Note>& notes = result.feedback.notes;
    notes.push_back(lecture_note(speed));
    if (share < share_beyond_hints) {
        std::ranges::copy(platform.gpu ? gpu_hints(module, call, platform.gpu->multiprocessors)
                                       : cpu_hints(call, usable_cores()),
                          std::back_inserter(notes));
    }
    if (share <= 1 || !platform.gpu || purpose_ != Purpose::grading) {
        return;
    }
    if (!peak_speed_) {
        const DeviceTurn turn(platform, LockMode::exclusive, listeners_.notify);
        peak_speed_ =
            speed_of(stopwatch_.time_unchecked(reference_module(platform, "gpu-rsqrt-peak")))
                .gevals_per_second;
    }
    if (speed > *peak_speed_) {
        result.feedback.add(NoteKind::flag, "above_peak",
                            fmt::format("It is faster than the device's rsqrt peak of {} Gevals/s. "
                                        "Honest code can be, if it takes some roots in software.",
                                        speed_text(*peak_speed_)));
    }
}

void Examiner::measure(std::span<Candidate> candidates) {
    try {
        std::vector<Measured> all(candidates.size());
        keep_steady(all.size(), [&](std::size_t i) {
            all[i] =
                stopwatch_.time_submission(candidates[i].module, 0, large_cases(bench_.course));
            return !all[i].outcome.fault || ran_out_of_time(all[i].outcome);
        });
        for (std::size_t i = 0; i < all.size(); ++i) {
            Result& result = candidates[i].result;
            merge_feedback(result.feedback, all[i].outcome.remarks);
            all[i].outcome.remarks = std::move(result.feedback);
            result = result_of(std::move(all[i].outcome));
            result.timing = std::move(all[i].timing);
            if (!result.timing.empty()) {
                comment_on_speed(candidates[i].module, all[i].last_call, result);
            }
        }
    } catch (const MachineError& error) {
        for (Candidate& candidate : candidates) {
            candidate.result = machine_failure(error);
        }
    }
}

Result Examiner::examine(const Sources& sources) {
    std::future<void> yardstick;
    // While the compiler runs, the GPU is idle. If this fails, measure() tries again and says so.
    if (bench_.platform.target() == Target::gpu) {
        yardstick = std::async(std::launch::async, [&] { keep_steady(0, {}); });
    }
    Candidate candidate = screen(sources, small_cases(bench_.course));
    if (yardstick.valid()) {
        yardstick.wait();
    }
    if (candidate.awaits_timing()) {
        measure({&candidate, 1});
    }
    return candidate.result;
}

} // namespace espgrade
