#include "harness/grading/job_pool.hpp"

namespace espgrade {

JobPool::~JobPool() {
    if (!running_.empty()) {
        set_work_cancelled(true);
        running_.clear();
        set_work_cancelled(false);
    }
}

std::size_t JobPool::room(int cores) const {
    // Each waiting job keeps its scratch files, and an interruption loses its work.
    constexpr int most_jobs_a_core = 8;
    const int jobs = static_cast<int>(running_.size());
    return std::max(std::min(cores - cores_in_use(), most_jobs_a_core * cores - jobs), 0);
}

int JobPool::cores_in_use() const {
    std::set<Grader*> graders;
    int working = static_cast<int>(running_.size());
    for (const Running& job : running_) {
        if (graders.insert(job.grader.get()).second) {
            working -= job.grader->schedule().jobs_waiting();
        }
    }
    return working;
}

std::size_t JobPool::jobs_of(const Grader* grader) const {
    return std::ranges::count_if(running_,
                                 [&](const Running& job) { return job.grader.get() == grader; });
}

bool JobPool::is_run_alone_wanted() const {
    return std::ranges::any_of(
        running_, [](const Running& job) { return job.grader->schedule().is_run_alone_wanted(); });
}

void JobPool::start(std::shared_ptr<Grader> grader, Job job, std::function<void(Facts)> on_end) {
    std::future<Facts> facts =
        std::async(std::launch::async, &Grader::run, grader.get(), std::move(job));
    running_.push_back({std::move(grader), std::move(on_end), std::move(facts)});
}

void JobPool::collect() {
    for (auto job = running_.begin(); job != running_.end();) {
        if (job->facts.wait_for(Seconds(0)) != std::future_status::ready) {
            ++job;
            continue;
        }
        Running ended = std::move(*job);
        job = running_.erase(job);
        ended.on_end(ended.facts.get());
    }
}

void run_jobs(const std::shared_ptr<Grader>& grader, std::span<const Job> jobs, int cores,
              const std::function<void(std::size_t, Facts)>& on_end) {
    JobPool pool;
    for (std::size_t next = 0; next < jobs.size() || !pool.is_empty(); wait_for(pool_poll)) {
        // Many compilers at once would leave no core for the host code that is being timed.
        for (; next < jobs.size() && pool.room(cores) > 0 && !grader->schedule().is_device_taken();
             ++next) {
            pool.start(grader, jobs[next],
                       [&on_end, next](Facts facts) { on_end(next, std::move(facts)); });
        }
        pool.collect();
    }
}

} // namespace espgrade
