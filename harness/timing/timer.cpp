#include "harness/timing/timer.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <future>

namespace espgrade {
namespace {

/// A card can stall a kernel on its tensor cores for 0.4 ms, in one burst out of two. That is
/// scatter, which further rounds deal with, and not a change of the machine.
constexpr int readings_on_a_card = 8;

} // namespace

Timer::Timer(const JudgeContext& context, Purpose purpose, Inputs inputs, Notify notify,
             OnYardstick on_yardstick)
    : context_(context), purpose_(purpose), notify_(std::move(notify)),
      on_yardstick_(std::move(on_yardstick)), call_timer_(context, inputs),
      drift_guard_({[this] { return disturbance(); }, [this] { return time_yardstick(); }},
                   drift_limit(context.assignment), notify_,
                   context.platform.backend->is_gpu ? readings_on_a_card : 1) {}

void Timer::prepare() {
    if (context_.platform.backend->is_gpu && !turn_) {
        const bool is_grading = purpose_ == Purpose::grading;
        // Not the yardstick yet: that would take a keeper of its own.
        const DeviceLock turn(context_.platform,
                              is_grading ? LockMode::shared : LockMode::exclusive,
                              is_grading ? [](std::string_view) {} : notify_);
        call_timer_.make_problems();
    }
}

std::vector<Module> Timer::untimed_references() const {
    const Platform& platform = context_.platform;
    std::vector<Module> references;
    if (yardstick_speeds_.empty()) {
        references.push_back(platform.yardstick_or_copy());
    }
    if (lacks_copy_speed()) {
        references.push_back(platform.reference(platform.backend->copy_reference));
    }
    return references;
}

void Timer::prepare_in_turn(const Module& awaited) {
    std::future<void> problems =
        std::async(std::launch::async, [&] { call_timer_.make_problems(); });
    call_timer_.start_ahead(untimed_references(), {&awaited, 1}, {});
    problems.get();
}

void Timer::time_references_ahead() {
    // The compiler, the worker and the harness each keep a core busy.
    if (!call_timer_.why_no_keeper().empty() || usable_cores() < 4) {
        return;
    }
    if (yardstick_speeds_.empty()) {
        time_yardstick();
    }
    if (lacks_copy_speed()) {
        copy_speed_ = unchecked_speed(context_.platform.backend->copy_reference);
    }
}

bool Timer::lacks_copy_speed() const {
    return context_.platform.backend->is_gpu && !context_.assignment.task->traffic.empty() &&
           !copy_speed_;
}

void Timer::lock_device() {
    if (is_device_awaited()) {
        unlock_device();
    }
    if (!turn_) {
        turn_.emplace(context_.platform, LockMode::exclusive, notify_);
    }
}

void Timer::unlock_device() {
    call_timer_.unlock_device();
    turn_.reset();
}

std::string Timer::disturbance() const {
    return context_.platform.backend->disturbance(context_.assignment.timing,
                                                  call_timer_.own_programs());
}

std::string Timer::ranking_refusal() const {
    return call_timer_.why_unranked().empty()
               ? ""
               : fmt::format("{}. The card's clock is not used, as {}", call_timer_.why_unranked(),
                             call_timer_.why_no_keeper());
}

double Timer::time_yardstick() {
    const Platform& platform = context_.platform;
    if (purpose_ == Purpose::grading && !platform.has_yardstick()) {
        throw MachineError(fmt::format("the task has no {}, the solution that speeds are compared "
                                       "with. A starter kit's copy of a task serves only `check`",
                                       yardstick_file(context_.assignment.track)));
    }
    const Timing timing = call_timer_.time_yardstick();
    if (yardstick_speeds_.empty() && !call_timer_.why_no_keeper().empty()) {
        notify_(ranking_refusal().empty()
                    ? "timing single calls by the host's clock, as " + call_timer_.why_no_keeper()
                    : "warning: nothing is ranked, as " + ranking_refusal());
    }
    on_yardstick_(timing);
    for (const CaseTime& time :
         platform.has_yardstick() ? times_by_case(timing) : std::vector<CaseTime>()) {
        yardstick_seconds_[time.name].push_back(time.seconds);
    }
    return yardstick_speeds_.emplace_back(speed_of(timing).value);
}

std::optional<double> Timer::yardstick_speed() const {
    return yardstick_speeds_.empty() || !context_.platform.has_yardstick()
               ? std::nullopt
               : std::optional(median(yardstick_speeds_));
}

std::size_t Timer::timings_in_a_row() const {
    // A GPU seldom drifts, and timing its yardstick costs as much as timing a submission.
    return context_.platform.backend->is_gpu ? 16 : 1;
}

void Timer::keep_steady(std::span<const Module> modules, std::span<const Case> untimed,
                        const DriftGuard::Measure& measure) {
    const std::size_t count = modules.size();
    lock_device();
    if (purpose_ == Purpose::grading) {
        return drift_guard_.run(count, [&](std::size_t i) {
            if (i == 0) {
                const Module yardstick = context_.platform.yardstick_or_copy();
                call_timer_.start_ahead({&yardstick, 1}, modules, untimed);
            }
            return measure(i);
        });
    }
    call_timer_.start_ahead(untimed_references(), modules, untimed);
    if (yardstick_speeds_.empty()) {
        time_yardstick();
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (const std::string trouble = disturbance(); measure(i) && !trouble.empty()) {
            notify_(trouble + ", so the speed may be off");
        }
    }
}

double Timer::unchecked_speed(const std::string& reference) {
    return speed_of(call_timer_.time_unchecked(context_.platform.reference(reference))).value;
}

double Timer::reference_speed(const std::string& name) {
    if (const auto [known, is_new] = reference_speeds_.try_emplace(name); is_new) {
        lock_device();
        try {
            known->second = unchecked_speed(name);
        } catch (const MachineError& error) {
            unlock_device();
            notify_(fmt::format("warning: the reference {} was not timed: {}", name, error.what()));
        }
    }
    return reference_speeds_.at(name);
}

std::optional<Note> Timer::flag_above_references(double speed) {
    const Platform& platform = context_.platform;
    if (!platform.has_reference(platform.backend->peak_reference) ||
        reference_speed(platform.backend->peak_reference) == 0) {
        return std::nullopt;
    }
    // Honest code can pass the peak by another method, as the task's further references show.
    std::pair<double, std::string> best;
    constexpr double leeway = 1.05; // Code that only equals a reference passes it by chance.
    for (const std::string& name :
         Words{platform.backend->peak_reference} + platform.further_references()) {
        best = std::max(best, {reference_speed(name), name});
        if (best.first * leeway >= speed) {
            return std::nullopt;
        }
    }
    return Note{NoteKind::flag, "above_peak",
                fmt::format("The solution is faster than the device's peak for this task, and than "
                            "every reference solution: the best, {}, does {} {}. Only a better "
                            "algorithm can reach that honestly, so check that the code has one.",
                            best.second, speed_text(best.first), context_.assignment.task->unit)};
}

void Timer::add_speed_notes(TimedRun& measured) {

    const Task& task = *context_.assignment.task;
    const double speed = speed_of(measured.timing).value;
    const double share = speed / yardstick_speed().value_or(INFINITY);
    std::vector<Note>& notes = measured.outcome.remarks.notes;
    if (const std::optional<Note> note = lecture_note(task, speed)) {
        notes.push_back(*note);
    }
    if (copy_speed_) {
        notes.push_back(bandwidth_note(context_.assignment, speed, *copy_speed_));
    }
    if (const std::uint32_t allocations = measured.last_call.record.allocations;
        allocations > 0 && measured.last_call.has_free_allocations) {
        notes.push_back(allocation_note(allocations));
    }
    if (share > 1 && purpose_ == Purpose::grading) {
        if (std::optional<Note> flag = flag_above_references(speed)) {
            notes.push_back(std::move(*flag));
        }
    }
}

std::vector<TimedRun> Timer::time_once(std::span<const Module> modules) {
    std::vector<TimedRun> all(modules.size());
    const std::vector<Case> large = large_cases(context_.assignment);
    keep_steady(modules, large, [&](std::size_t i) {
        all[i] = call_timer_.time_submission(modules[i], 0, large);
        if (const std::string refusal = ranking_refusal();
            !refusal.empty() && !all[i].timing.empty()) {
            all[i].timing.clear();
            all[i].outcome.is_unranked = true;
            all[i].outcome.remarks.add(NoteKind::unchecked, "unranked",
                                       fmt::format("Its speed, as {}.", refusal));
            return false;
        }
        // In this turn, since a new keeper would have to be given all the problems again.
        if (!all[i].timing.empty() && lacks_copy_speed()) {
            copy_speed_ = unchecked_speed(context_.platform.backend->copy_reference);
        }
        return !all[i].outcome.fault || all[i].outcome.ran_out_of_time();
    });
    for (TimedRun& run : all) {
        if (!run.timing.empty()) {
            add_speed_notes(run);
            for (const auto& [name, seconds] : yardstick_seconds_) {
                run.yardstick_seconds[name] = median(seconds);
            }
        }
    }
    return all;
}

} // namespace espgrade
