#pragma once

#include "harness/run/task_program.hpp"
#include "harness/run/worker_process.hpp"

#include <map>
#include <mutex>
#include <string>

namespace espgrade {

/// All inputs follow from these. The defaults are the public ones of a self-check.
struct Seeds {
    /// The same all semester, so that the same code keeps its verdict.
    std::string checked = "public";
    /// Changes whenever a submission is added. Otherwise a student could print the inputs, and have
    /// their next submission compute the outputs before the clock starts.
    std::string timed = "public";
};

class GpuSolver;

/// Makes each case's inputs and expected outputs once, so that everyone in a run gets the same. Any
/// thread may call. Every method throws a MachineError if the task's code fails.
class ProblemCache {
public:
    ProblemCache(const Platform& platform, const Assignment& assignment, Seeds seeds = {});

    /// Variants of a case differ in their inputs. Only the first are kept, as far as memory allows;
    /// later ones are made anew each time.
    SharedProblem solved(const Case& test_case, int variant = 0);

    /// Those of solved(), with no expected values. They are not kept.
    Problem inputs_alone(const Case& test_case);

    struct Variant {
        const Case* test_case;
        int number;
    };
    /// Makes the variants side by side, with one process of the task's GPU solution. `use` gets
    /// each index with its problem, from any thread.
    void solve_each(std::span<const Variant> wanted,
                    const std::function<void(std::size_t, const SharedProblem&)>& use);

    /// Makes the large problems ahead of a timing, and so many of each timed case if they are kept.
    void prepare_large(int timed_variants);

    /// Keeps problems that are slow to make in the user's cache folder too. Only for public seeds.
    void use_files() { uses_files_ = true; }

    /// Frees the memory of the case's problems. They are made again if they are needed.
    void forget(const Case& test_case);
    /// Forgets the timed cases' problems, and makes later ones from this seed.
    void change_timed_seed(std::string seed);

    TaskProgram& task_program() { return task_program_; }

private:
    /// Each has a lock of its own, so that checks go on while a large problem is being made.
    struct Entry {
        std::mutex mutex;
        SharedProblem problem;
        std::string failure;
    };

    std::uint64_t seed_of(const Case& test_case, int variant);
    [[nodiscard]] int kept_variants(const Case& test_case) const;
    std::string file_key(const Case& test_case, int variant);
    Problem read_or_make(const Case& test_case, int variant, GpuSolver& gpu);
    SharedProblem find_or_make(const Case& test_case, int variant, GpuSolver& gpu);
    Problem make(const Case& test_case, int variant, GpuSolver& gpu);

    const Platform& platform_;
    const Assignment& assignment_;
    Seeds seeds_;
    TaskProgram task_program_;
    bool uses_files_ = false;
    std::once_flag digested_task_;
    std::string task_digest_;
    std::mutex mutex_;
    std::map<std::pair<std::string, int>, std::shared_ptr<Entry>> entries_;
};

} // namespace espgrade
