// Runs jobs side by side, each in a thread of its own, so that none waits for another to end.
#pragma once

#include "harness/grading/grader.hpp"

#include <list>

namespace espgrade {

/// Only one thread may call. It is also the one in which every `on_end` runs.
class JobPool {
public:
    JobPool() = default;
    JobPool(const JobPool&) = delete;
    JobPool& operator=(const JobPool&) = delete;
    /// Cancels the jobs that are still running.
    ~JobPool();

    /// How many more jobs can start on so many cores. A job that waits for the device needs none.
    [[nodiscard]] std::size_t room(int cores) const;
    [[nodiscard]] int cores_in_use() const;
    [[nodiscard]] std::size_t jobs_of(const Grader* grader) const;
    [[nodiscard]] bool is_run_alone_wanted() const;
    [[nodiscard]] bool is_empty() const { return running_.empty(); }

    void start(std::shared_ptr<Grader> grader, Job job, std::function<void(Facts)> on_end);
    /// Calls `on_end` for each job that has ended. Throws what such a job has thrown.
    void collect();

private:
    struct Running {
        std::shared_ptr<Grader> grader;
        std::function<void(Facts)> on_end;
        std::future<Facts> facts;
    };

    std::list<Running> running_;
};

/// How long a loop sleeps between two calls of JobPool::collect.
constexpr Seconds pool_poll{0.005};

/// Runs all the jobs. `on_end` gets each one's index and facts as soon as it ends.
void run_jobs(const std::shared_ptr<Grader>& grader, std::span<const Job> jobs, int cores,
              const std::function<void(std::size_t, Facts)>& on_end);

} // namespace espgrade
