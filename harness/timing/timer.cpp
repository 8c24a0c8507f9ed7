#include "harness/timing/timer.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <future>

namespace espgrade {

constexpr int self_check_calls = 3;
/// More would lengthen the bursts of some tasks, but a student would wait for their problems.
constexpr std::size_t self_check_bytes = 4096 * mebibyte;

Timer::Timer(const JudgeContext& context, Purpose purpose, Notify notify, OnYardstick on_yardstick)
    : context_(context), purpose_(purpose), notify_(std::move(notify)),
      on_yardstick_(std::move(on_yardstick)),
      call_timer_(context,
                  purpose == Purpose::grading ? context.assignment.timing.calls : self_check_calls,
                  purpose == Purpose::grading ? room_on_the_host()
                                              : std::min(room_on_the_host(), self_check_bytes)),
      drift_guard_({[this] { return disturbance(); }, [this] { return time_yardstick(); }},
                   drift_limit(context.assignment), notify_) {}

void Timer::prepare() {
    if (context_.platform.backend->is_gpu) {
        const bool is_grading = purpose_ == Purpose::grading;
        // Not the yardstick yet: that would take a keeper of its own.
        const DeviceLock turn(context_.platform,
                              is_grading ? LockMode::shared : LockMode::exclusive,
                              is_grading ? [](std::string_view) {} : notify_);
        context_.problems.prepare_large(
            (is_grading ? context_.assignment.timing.calls : self_check_calls) + 1);
    }
}

void Timer::prepare_in_turn() {
    std::future<void> keeper = std::async(std::launch::async, [&] { call_timer_.start_keeper(); });
    context_.problems.prepare_large(self_check_calls + 1);
    keeper.get();
}

void Timer::time_yardstick_ahead() {
    // The compiler, the worker and the harness each keep a core busy.
    if (yardstick_speeds_.empty() && usable_cores() >= 4) {
        if (const Timing timing = call_timer_.time_yardstick_if_quick(); !timing.empty()) {
            note_yardstick(timing);
        }
    }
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
        throw MachineError(fmt::format("the task has no {}, which points go by. A starter "
                                       "kit's copy of a task serves only `check`",
                                       yardstick_file(context_.assignment.track)));
    }
    return note_yardstick(call_timer_.time_yardstick());
}

double Timer::note_yardstick(const Timing& timing) {
    if (yardstick_speeds_.empty() && !call_timer_.why_no_keeper().empty()) {
        notify_(ranking_refusal().empty()
                    ? "timing single calls by the host's clock, as " + call_timer_.why_no_keeper()
                    : "warning: nothing is ranked, as " + ranking_refusal());
    }
    on_yardstick_(timing);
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

void Timer::keep_steady(std::size_t count, const DriftGuard::Measure& measure) {
    const DeviceSession session(*this);
    lock_device();
    if (purpose_ == Purpose::grading) {
        drift_guard_.run(count, measure);
        return;
    }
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
        const DeviceSession session(*this);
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
    return Note{
        NoteKind::flag, "above_peak",
        fmt::format("It is faster than the device's peak for this task, and than every "
                    "reference: the best, {}, does {} {}. Only a better method is an honest "
                    "way to that, so look for one in the code.",
                    best.second, speed_text(best.first), context_.assignment.task->unit)};
}

void Timer::add_speed_notes(const Module& module, TimedRun& measured) {
    constexpr double share_beyond_hints = 0.9;
    const Backend& backend = *context_.platform.backend;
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
    if (share < share_beyond_hints) {
        for (Note& hint : backend.is_gpu
                              ? gpu_hints(task, module, measured.last_call, backend.multiprocessors)
                              : cpu_hints(measured.last_call, usable_cores())) {
            hint.text = in_track_words(context_.assignment.track, hint.text);
            notes.push_back(std::move(hint));
        }
    }
    if (share > 1 && purpose_ == Purpose::grading) {
        if (std::optional<Note> flag = flag_above_references(speed)) {
            notes.push_back(std::move(*flag));
        }
    }
}

std::vector<TimedRun> Timer::time_once(std::span<const Module> modules) {
    std::vector<TimedRun> all(modules.size());
    keep_steady(all.size(), [&](std::size_t i) {
        all[i] = call_timer_.time_submission(modules[i], 0, large_cases(context_.assignment));
        if (const std::string refusal = ranking_refusal();
            !refusal.empty() && !all[i].timing.empty()) {
            all[i].timing.clear();
            all[i].outcome.is_unranked = true;
            all[i].outcome.remarks.add(NoteKind::unchecked, "unranked",
                                       fmt::format("Its speed, as {}.", refusal));
            return false;
        }
        // In this turn, since a new keeper would have to be given all the problems again.
        if (const Backend& backend = *context_.platform.backend;
            backend.is_gpu && !context_.assignment.task->traffic.empty() &&
            !all[i].timing.empty() && !copy_speed_) {
            copy_speed_ = unchecked_speed(backend.copy_reference);
        }
        return !all[i].outcome.fault || all[i].outcome.ran_out_of_time();
    });
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!all[i].timing.empty()) {
            add_speed_notes(modules[i], all[i]);
        }
    }
    return all;
}

} // namespace espgrade
