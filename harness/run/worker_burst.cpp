// The WorkerProcess's calls that the keeper times and checks.
#include "harness/run/worker_process.hpp"

#include "harness/support/errors.hpp"

namespace espgrade {
namespace {

/// Fills `call` as if the faulty one had been made alone, so that one judge serves both ways.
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
    const SolvedProblem& solved = *burst.problems[call.position];
    const Layout layout = layout_of(solved.recipe);
    SharedRegion slot(layout.end);
    const bool has_changed = keeper.fetch_slot(*fault, slot.bytes());
    call.stray_write = slot.stray_write(layout);
    call.changed_atom = slot.changed_atom(solved.problem.atoms);
    if (result.wrong_output) {
        const std::span<const float> map = slot.map(layout);
        call.map.assign(map.begin(), map.end());
        call.map_changed_late = has_changed;
    }
}

} // namespace

Call WorkerProcess::call(const Burst& burst, Seconds limit) {
    KeptProblems* const kept = options_.kept;
    if (kept == nullptr) {
        return call(burst.problems.front()->problem, limit);
    }
    Call call;
    Request request = request_for(burst.problems.front()->problem, {});
    request.calls = static_cast<int>(burst.problems.size());
    kept->keeper.lower_signals();
    if (!await_prepared(request, limit, call)) {
        return call;
    }
    std::vector<const SlotPlan*> plans;
    for (const SharedProblem& solved : burst.problems) {
        plans.push_back(&kept->plan_of(solved));
    }
    kept->keeper.start_burst(plans, kept->plan_of(burst.decoy), Layout(request).slot_bytes());
    // The limit is for one call. A burst is made only of short ones, but has more to be filled.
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
        throw MachineError("the keeper does not answer");
    }
    if (!call.early_exit) {
        call.until_computed = call.until_delivered = result->time;
        describe_fault(kept->keeper, *result, burst, call);
    }
    return call;
}

} // namespace espgrade
