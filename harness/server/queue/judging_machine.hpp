// Where the queue's work is done: on this machine, or on a Slurm cluster.
#pragma once

#include "harness/grading/dispatch/grading_run.hpp"
#include "harness/server/queue/queue_options.hpp"
#include "leaderboard/store/receipt_store.hpp"

namespace espgrade {

/// A trial, to be run on the public inputs.
struct PublicJob {
    Receipt receipt;
    Sources sources;
};

class JudgingMachine {
public:
    /// Gets each job's index and outcome as soon as that is known, from any thread.
    using OnPublicRun = std::function<void(std::size_t, const PublicRun&)>;

    JudgingMachine() = default;
    JudgingMachine(const JudgingMachine&) = delete;
    JudgingMachine& operator=(const JudgingMachine&) = delete;
    virtual ~JudgingMachine() = default;

    [[nodiscard]] virtual std::string description() const = 0;
    [[nodiscard]] virtual Target target() const = 0;
    [[nodiscard]] virtual Setup setup(const Course& course, const History& history) const = 0;
    /// How many to take from the queue at once.
    [[nodiscard]] virtual std::size_t group_size() const = 0;

    // These two need the course's lock, and store their results.
    virtual void judge(const CourseFolder& folder,
                       std::span<const SubmissionHistory> submissions) = 0;
    /// A fault of one in `first_judged` becomes its verdict, as it would within one `grade`.
    virtual void settle_ranks(const CourseFolder& folder,
                              std::span<const SubmissionHistory> first_judged) = 0;

    virtual void run_in_public(const CourseFolder& folder, std::span<const PublicJob> jobs,
                               const OnPublicRun& on_run) = 0;
};

std::unique_ptr<JudgingMachine> this_machine(const CourseFolder& folder, const RunOptions& options,
                                             Notify notify);
std::unique_ptr<JudgingMachine> cluster(const Course& course, const QueueOptions& options,
                                        Notify notify);

} // namespace espgrade
