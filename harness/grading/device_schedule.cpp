#include "harness/grading/device_schedule.hpp"

#include "harness/support/digest.hpp"
#include "harness/support/parallel.hpp"

namespace espgrade {

int cores_beside_run_alone() { return std::max(usable_cores() / 4, 1); }

DeviceSchedule::Place::Place(DeviceSchedule& schedule) : schedule_(schedule) {
    ++schedule_.early_jobs_;
    ++schedule_.jobs_;
}

DeviceSchedule::Place::~Place() {
    --schedule_.jobs_;
    leave_early_stages();
}

void DeviceSchedule::Place::leave_early_stages() {
    const std::scoped_lock lock(schedule_.mutex_);
    schedule_.early_jobs_ -= std::exchange(is_early_, false) ? 1 : 0;
    schedule_.changed_.notify_all();
}

DeviceSchedule::TurnAlone DeviceSchedule::Place::wait_to_run_alone(int most_others) {
    ++schedule_.waiting_to_run_alone_;
    leave_early_stages();
    std::unique_lock lock(schedule_.mutex_);
    schedule_.changed_.wait(lock, [&] { return schedule_.early_jobs_ <= most_others; });
    lock.unlock();
    TurnAlone turn(schedule_.alone_mutex_);
    --schedule_.waiting_to_run_alone_;
    return turn;
}

TimedRun DeviceSchedule::Place::time(const Module& module) {
    std::unique_lock lock(schedule_.mutex_);
    std::future<TimedRun> answer =
        schedule_.requests_.emplace_back(Request{module}).answer.get_future();
    lock.unlock();
    leave_early_stages();
    return answer.get();
}

DeviceSchedule::DeviceSchedule(const JudgeContext& context,
                               std::function<std::unique_ptr<Timer>()> make_timer, Seconds patience)
    : context_(context), make_timer_(std::move(make_timer)), patience_(patience) {}

std::unique_ptr<DeviceSchedule::TimerLoan> DeviceSchedule::borrow_timer() {
    std::unique_lock lock(timer_mutex_);
    if (needs_new_inputs_.exchange(false)) {
        // A timer keeps the problems that it has used, so it has to go too.
        timer_.reset();
        context_.problems.change_timed_seed(std::to_string(fresh_seed()));
        timer_ = make_timer_();
    }
    return std::make_unique<TimerLoan>(std::move(lock), *timer_);
}

std::unique_ptr<DeviceSchedule::TimerLoan> DeviceSchedule::borrow_timer_if_alone() {
    return jobs_ == 1 ? borrow_timer() : nullptr;
}

TimedRun DeviceSchedule::time_at_once(const TimerLoan& loan, const Module& module) {
    TimedRun run = std::move(loan.timer.time_once({&module, 1}).front());
    yardstick_speed_ = loan.timer.yardstick_speed().value_or(0);
    return run;
}

void DeviceSchedule::prepare_timing() {
    std::call_once(prepared_, [this] {
        preparing_ = std::jthread([this] {
            try {
                borrow_timer()->timer.prepare();
            } catch (const std::exception&) {
                return; // The timing tries again with the device to itself, and says what is wrong.
            }
        });
    });
}

void DeviceSchedule::renew_timed_inputs() {
    if (have_inputs_been_seen_.exchange(false)) {
        needs_new_inputs_ = true;
    }
}

bool DeviceSchedule::is_device_taken() {
    return is_timing_ || !std::unique_lock(alone_mutex_, std::try_to_lock);
}

bool DeviceSchedule::is_run_alone_wanted() {
    return waiting_to_run_alone_ > 0 || !std::unique_lock(alone_mutex_, std::try_to_lock);
}

/// The timer keeps its turn for a moment, since `grade` goes on with the interleaved timing.
void DeviceSchedule::give_way_if_idle(Clock::time_point& idle_since) {
    constexpr Seconds longest_idle_turn{3};
    const std::unique_lock lock(timer_mutex_, std::try_to_lock);
    if (!lock) {
        idle_since = Clock::now();
    } else if (timer_->is_device_awaited() || Clock::now() - idle_since > longest_idle_turn) {
        timer_->unlock_device();
    }
}

/// Returns true if requests have waited for a lull, or for `patience_`. It does not wait long, as
/// the caller also has to watch for those who need the device.
bool DeviceSchedule::await_requests(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, stop, Seconds(0.01), [&] {
        return !requests_.empty() &&
               (early_jobs_ == 0 || Clock::now() - requests_.front().made_at > patience_);
    });
}

void DeviceSchedule::serve_requests(const std::stop_token& stop) {
    for (Clock::time_point idle_since = Clock::now(); !stop.stop_requested();) {
        if (!await_requests(stop)) {
            give_way_if_idle(idle_since);
            continue;
        }
        is_timing_ = true;
        const std::unique_ptr<TimerLoan> loan = borrow_timer();
        for (std::vector<Request> row; !(row = next_row(timer_->timings_in_a_row())).empty();) {
            time_row(row);
        }
        is_timing_ = false;
        idle_since = Clock::now();
    }
}

std::vector<DeviceSchedule::Request> DeviceSchedule::next_row(std::size_t most) {
    const std::scoped_lock lock(mutex_);
    std::vector<Request> row;
    for (; row.size() < most && !requests_.empty() && !needs_new_inputs_; requests_.pop_front()) {
        row.push_back(std::move(requests_.front()));
        have_inputs_been_seen_ = true;
    }
    return row;
}

/// Answers the requests and returns true, or else sets `error`.
bool DeviceSchedule::try_to_time(std::span<Request> row, std::exception_ptr& error) {
    try {
        throw_if_interrupted();
        std::vector<Module> modules(row.size());
        std::ranges::transform(row, modules.begin(), &Request::module);
        std::vector<TimedRun> runs = timer_->time_once(modules);
        yardstick_speed_ = timer_->yardstick_speed().value_or(0);
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i].answer.set_value(std::move(runs[i]));
        }
        return true;
    } catch (const std::exception&) {
        // The keeper may be what has failed, and the next lock of the device starts a new one.
        timer_->unlock_device();
        error = std::current_exception();
        return false;
    }
}

/// If the row fails, each of its jobs is timed by itself, so that one error costs one timing. Two
/// more failures in succession show that the machine would fail the rest as well.
void DeviceSchedule::time_row(std::span<Request> row) {
    std::exception_ptr error;
    if (try_to_time(row, error)) {
        return;
    }
    int failures = 0;
    for (Request& request : row) {
        const bool is_timed = row.size() > 1 && failures < 2 && try_to_time({&request, 1}, error);
        failures = is_timed ? 0 : failures + 1;
        if (!is_timed) {
            request.answer.set_exception(error);
        }
    }
}

} // namespace espgrade
