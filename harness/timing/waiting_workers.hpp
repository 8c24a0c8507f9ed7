// Opening a GPU takes longer than most timings do, and much less for each worker if several open it
// at once. So the workers of a row start together, and each waits for its turn. A waiting worker
// has not loaded its module, so it cannot disturb the one that is being timed.
#pragma once

#include "harness/judge/outcome.hpp"

namespace espgrade {

class WaitingWorkers {
public:
    struct Order {
        Module module;
        std::vector<Case> cases;
        bool is_submission = false;
    };

    /// Starts those that are not waiting yet, as far as the card has room. Does nothing without a
    /// GPU and a keeper. A failure is ignored, as the timing will meet it again.
    void start(const JudgeContext& context, KeptProblems* kept, std::vector<Order> orders);
    /// Null if none waits for this module. A worker that was started for a module without a path
    /// serves any submission.
    std::unique_ptr<WorkerProcess> take(const Module& module, bool is_submission);

    [[nodiscard]] std::size_t size() const { return by_path_.size(); }
    void clear() { by_path_.clear(); }

private:
    std::map<fs::path, std::unique_ptr<WorkerProcess>> by_path_;
};

} // namespace espgrade
