#pragma once

#include "harness/course/task_source.hpp"
#include "harness/sandbox/job.hpp"
#include "harness/support/clock.hpp"
#include "harness/task/generated_code.hpp"
#include "leaderboard/rubric/drift_limit.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

/// What an invalid access or a race that no wrong output shows does to a submission.
enum class SanitizerPolicy : std::uint8_t { fail, advise, off };
template <> inline constexpr std::array enum_names<SanitizerPolicy>{"fail", "advise", "off"};

struct Limits {
    Seconds compile{60};
    Seconds small_case{5};
    Seconds large_case{5};
    ResourceLimits resources;
    std::size_t managed_bytes = 1024 * mebibyte;
};

/// Starting a kernel takes about this much longer in one process than in another. For calls of a
/// few microseconds, that alone is more than the usual `drift`.
constexpr Seconds launch_scatter{0.25e-6};

struct TimingPlan {
    // These three make the StoppingRule.
    int processes = 2;
    double steady_share = 0.001;
    /// No further round starts once those after the first `processes` have taken this long.
    Seconds extra{15};
    /// The share by which the yardstick may move before a timing is taken again.
    double drift = 0.02;
    bool allow_other_programs = false;
    /// Without it, single calls are timed by the host's clock.
    bool uses_keeper = true;
    /// See run/worker/habits.hpp. Only a ranking that was frozen without this turns it off.
    bool forgives_habits = true;
    /// espgrade plans as if the card had only this much memory. 0 stands for all of it.
    std::size_t card_bytes = 0;
    std::string grading_device;
};

constexpr const char* course_file_name = "course.toml";
/// That of the assignment in course.toml, unless `name` gives another.
constexpr const char* default_assignment_name = "project";

/// For each student, from midnight in the course's time zone.
struct DailyQuotas {
    int hand_ins = 30;
    int trials = 100;
    int profiles = 20;
};

/// One piece of work that students hand in: what to solve, how it is judged, and what it earns.
/// Judging needs nothing else, so `check` works without a course.
struct Assignment {
    std::string name = default_assignment_name;
    std::string title;
    /// Its settings, from the course's folder: course.toml, or a file in `assignments`.
    std::string file = course_file_name;
    SharedTask task;
    std::string task_setting = default_task_name; ///< As its settings have it.
    fs::path task_folder;                         ///< Empty for a built-in task.
    /// Empty unless the database's copy stands in for the task's folder. See CourseTask.
    std::string why_task_is_stored;
    Track track = default_track;
    Languages languages{Language::cpp};
    std::string opencl_device; ///< A part of its name. By default, the first GPU.
    std::vector<std::string> flags;
    // For CUDA. Where they are empty, code is compiled for the card, in nvcc's newest standard.
    std::optional<int> architecture; ///< 70 for sm_70.
    std::string standard;            ///< "c++17" or "c++20"
    CaseSet cases;
    std::vector<fs::path> molecule_files;
    Limits limits;
    SanitizerPolicy sanitizer = SanitizerPolicy::fail;
    bool trusts_emulator = false; ///< The emulator's verdicts are final.
    TimingPlan timing;
    Rubric rubric;

    /// What students hand in beside the code, such as "report.pdf". A * stands for any text.
    Words further_files;
    DailyQuotas quotas;
    std::string gradebook_column; ///< A part of its title in Canvas. By default, the name is used.

    [[nodiscard]] SolutionForm form() const { return {track, languages}; }
    [[nodiscard]] bool is_timed() const { return !cases.timed.empty(); }
    [[nodiscard]] bool is_in_course_file() const { return file == course_file_name; }
};

/// Throws an InputError if the task has no such track.
Assignment default_assignment(Track track, SharedTask task = built_in_task(default_task_name));

/// The cases that are checked side by side, before any timing: the listed ones, the added ones, and
/// on a GPU's tracks the test for parallel work.
std::vector<Case> small_cases(const Assignment& assignment);
/// The cases that are checked, but are neither small nor timed.
std::vector<Case> large_cases(const Assignment& assignment);
std::vector<Case> all_cases(const Assignment& assignment);

/// The course's `drift`, and what its timed calls vary by on a machine that has not changed.
DriftLimit drift_limit(const Assignment& assignment);

/// A digest of the task, the cases, flags and limits: of all that can change a verdict or a speed,
/// but not of the rubric.
std::string settings_digest(const Assignment& assignment);

/// The cases that the task or the settings name, checked or timed, without those that espgrade
/// adds.
std::vector<Case> listed_cases(const Assignment& assignment);

} // namespace espgrade
