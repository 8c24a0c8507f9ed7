#pragma once

#include "harness/run/worker_process.hpp"
#include "reference/solved_problem.hpp"
#include <map>
#include <mutex>
#include <string>

namespace espgrade {

/// All atoms follow from these. The defaults are the public ones of a self-check.
struct Seeds {
    /// The same all semester, so that the same code keeps its verdict.
    std::string checked = "public";
    /// Changes whenever a submission is added. Otherwise a student could print the atoms, and have
    /// their next submission compute the maps before the clock starts.
    std::string timed = "public";
};

/// Makes each case's atoms and expected map once, so that everyone in a run gets the same. Any
/// thread may call.
class ProblemCache {
public:
    ProblemCache(const Platform& platform, const Course& course, Seeds seeds = {});

    /// Variants of a case differ in their atoms. Throws a MachineError if the references disagree.
    SharedProblem solved(const Case& recipe, int variant = 0);

    /// The first `count` variants.
    std::vector<SharedProblem> variants(const Case& recipe, int count);

    /// Makes all large maps ahead of a timing, in one process of the GPU reference.
    void prepare_large(int timed_variants);

private:
    struct Cache {
        std::mutex mutex;
        std::map<std::pair<std::string, int>, SharedProblem> problems;
    };

    SharedProblem find_or_make(const Case& recipe, int variant,
                               std::optional<WorkerProcess>& gpu_reference);

    const Platform& platform_;
    const Course& course_;
    Seeds seeds_;
    /// Two caches with a lock each, so that checks go on while a large map is being made.
    Cache small_;
    Cache large_;
};

} // namespace espgrade
