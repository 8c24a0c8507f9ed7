// Runs code again on the public inputs, since students may not read what it did on the secret ones.
// secret_inputs.hpp says which results need that.
#pragma once

#include "harness/grading/grader.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

class PublicRuns {
public:
    PublicRuns(const Platform& platform, const Assignment& assignment, Store& store, Notify notify)
        : platform_(platform), assignment_(assignment), store_(store), notify_(std::move(notify)) {}

    /// Notes the stored result for the next run(), if it needs one. The candidate's module, where
    /// it has one, spares compiling it again.
    void add_if_needed(ResultId id, const Result& graded, const Candidate& candidate);
    /// Likewise for the results on students' pages that lack such a run: their grading was cut
    /// short, or release 1.0 stored them.
    void add_missing(const Rubric& rubric);
    /// Stores the runs. No other grader may hold the device meanwhile.
    void run(int jobs);

private:
    struct Waiting {
        ResultId id;
        Candidate candidate;
        bool needs_large_cases;
    };

    void run_group(std::span<Waiting> group, bool with_large_cases, int jobs);

    const Platform& platform_;
    const Assignment& assignment_;
    Store& store_;
    Notify notify_;
    std::vector<Waiting> waiting_;
    std::optional<Grader> grader_; ///< Most gradings of one hand-in never need it.
};

} // namespace espgrade
