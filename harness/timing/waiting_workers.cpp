#include "harness/timing/waiting_workers.hpp"

#include "harness/support/parallel.hpp"

namespace espgrade {

void WaitingWorkers::start(const JudgeContext& context, KeptProblems* kept,
                           std::vector<Order> orders) {
    const Platform& platform = context.platform;
    if (kept == nullptr || !platform.gpu) {
        return;
    }
    // A context takes about a quarter of a check's memory, so these take an eighth of the card's.
    const std::size_t most = platform.gpu->most_checks_at_once() / 2;
    std::erase_if(orders, [&](const Order& order) {
        return by_path_.contains(order.module.path) ||
               (order.is_submission && by_path_.contains({}));
    });
    orders.resize(std::min(orders.size(), most - std::min(most, size())));
    std::mutex adding;
    for_each_parallel(orders.size(), usable_cores(), [&](std::size_t i) {
        try {
            auto worker = std::make_unique<WorkerProcess>(platform, context.assignment.limits,
                                                          orders[i].module, orders[i].cases,
                                                          WorkerOptions{.kept = kept});
            const std::scoped_lock lock(adding);
            by_path_[orders[i].module.path] = std::move(worker);
        } catch (const MachineError&) {
            return;
        }
    });
}

std::unique_ptr<WorkerProcess> WaitingWorkers::take(const Module& module, bool is_submission) {
    auto waiting = by_path_.extract(module.path);
    if (!waiting && is_submission) {
        waiting = by_path_.extract(fs::path());
    }
    return waiting ? std::move(waiting.mapped()) : nullptr;
}

} // namespace espgrade
