// The WorkerProcess's calls that the keeper times and checks.
#include "harness/run/worker_process.hpp"

#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"

namespace espgrade {
namespace {

/// Whether the worker is to be paused while the burst's inputs are written. Only inputs in the
/// host's memory can be read early.
bool needs_pause(const Burst& burst, bool is_on_card) {
    std::size_t bytes = 0;
    for (const CaseBuffer& buffer : burst.problems.front()->test_case.buffers) {
        if (buffer.has_input() && (buffer.is_on_host() || !is_on_card)) {
            bytes += buffer.bytes() * burst.problems.size();
        }
    }
    // The processor writes small inputs in less time than waking a worker takes. A card's opening
    // kernel always takes longer.
    return bytes >= (is_on_card ? 1 : mebibyte / 4);
}

/// Describes the burst's faulty call as if it had been made alone, so that the same code judges
/// bursts and single calls.
void describe_fault(KeeperProcess& keeper, const BurstResult& result, const Burst& burst,
                    Call& call) {
    const std::optional<BurstFault>& fault =
        result.wrong_output ? result.wrong_output : result.wrong_elsewhere;
    call.is_known_right = !result.wrong_output;
    if (!fault) {
        return;
    }
    if (!fault->call) {
        call.stray_write = "into buffers that it was not given";
        return;
    }
    call.position = *fault->call;
    const SharedProblem problem = with_data(burst.problems[call.position]);
    const Layout layout = layout_of(problem->test_case);
    const SharedRegion slot(layout.end);
    const bool has_changed = keeper.fetch_slot(*fault, layout, slot.bytes());
    const CallMemory memory(slot.bytes(), *problem);
    call.stray_write = memory.stray_write();
    call.changed_input = memory.changed_input();
    if (result.wrong_output) {
        call.outputs = memory.outputs(result.returned[call.position]);
        call.output_changed_late = has_changed;
    }
}

/// Checks the calls' return values, which the keeper only copies. Call it after describe_fault().
void check_returned_values(const BurstResult& result, const Burst& burst, Call& call) {
    for (std::size_t i = 0; i < burst.problems.size() && call.is_known_right; ++i) {
        const Problem& problem = *burst.problems[i];
        const std::size_t last = problem.test_case.buffers.size() - 1;
        Outputs only_returned(last + 1);
        set_returned(problem.test_case, result.returned[i], only_returned);
        if (!only_returned[last].empty() && !OutputView(problem, only_returned, last).is_right(0)) {
            call.is_known_right = false;
            call.position = i;
            call.outputs = right_outputs(*with_data(burst.problems[i]));
            call.outputs[last] = only_returned[last];
        }
    }
}

/// Shows every call's outputs to the task's code, and keeps the first that it objects to.
void check_in_code(KeeperProcess& keeper, const BurstResult& result, const Burst& burst,
                   Call& call) {
    std::mutex mutex;
    for_each_parallel(burst.problems.size(), usable_cores(), [&](std::size_t i) {
        const SharedProblem problem = with_data(burst.problems[i]);
        Outputs outputs = keeper.fetch_mirrored(i, layout_of(problem->test_case));
        outputs.resize(problem->test_case.buffers.size());
        set_returned(problem->test_case, result.returned[i], outputs);
        if (problem->check(*problem, outputs).empty()) {
            return;
        }
        if (const std::scoped_lock lock(mutex);
            std::exchange(call.is_known_right, false) || i < call.position) {
            call.position = i;
            call.outputs = std::move(outputs);
        }
    });
}

} // namespace

Call WorkerProcess::call(const Burst& burst, Seconds limit) {
    KeptProblems* const kept = options_.kept;
    if (kept == nullptr) {
        return call(*burst.problems.front(), limit);
    }
    Call call;
    const Problem& first = *burst.problems.front();
    load_build_for(first.test_case);
    Request request = request_for(first, layout_of(first.test_case), {});
    request.calls = static_cast<int>(burst.problems.size());
    kept->keeper.lower_signals();
    if (!await_prepared(request, limit, call)) {
        return call;
    }
    const auto plans = mapped<const SlotPlan*>(
        burst.problems, [&](const SharedProblem& problem) { return &kept->plans.at(problem); });
    const auto start = [&](Filling filling) {
        kept->keeper.start_burst(plans, kept->plans.at(burst.decoy), request.layout.slot_bytes(),
                                 filling);
    };
    if (const bool is_on_card = platform_.backend->is_gpu; !needs_pause(burst, is_on_card)) {
        start(is_on_card ? Filling::on_card : Filling::timed);
    } else {
        const Pause pause = process_->pause();
        start(pause.is_complete() ? Filling::while_paused : Filling::timed);
    }
    // `limit` is for one call. A burst has only short calls, but more slots have to be filled.
    constexpr Seconds time_for_a_burst{2};
    await(Step::computed, after(request.calls > 1 ? limit + time_for_a_burst : limit), call);

    constexpr Seconds time_to_check{10};
    std::optional<BurstResult> result = kept->keeper.end_burst(time_to_check);
    if (!result && !call.early_exit) {
        // The worker is to blame only if the keeper answers once the worker is gone.
        EarlyExit& stop =
            call.early_exit.emplace(EarlyExit{finish(), Finding{"forged_report", ""}});
        stop.exit_status.limit.reset();
        result = kept->keeper.end_burst(time_to_check);
    }
    if (!result) {
        throw MachineError("espgrade's timing process (the keeper) does not answer");
    }
    if (!call.early_exit) {
        call.until_computed = call.until_delivered = result->time;
    }
    if (!call.early_exit && burst.is_judged) {
        describe_fault(kept->keeper, *result, burst, call);
        check_returned_values(*result, burst, call);
        if (call.is_known_right && first.check && burst.asks_checker) {
            check_in_code(kept->keeper, *result, burst, call);
        }
    }
    return call;
}

} // namespace espgrade
