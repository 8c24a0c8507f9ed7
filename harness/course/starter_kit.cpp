#include "harness/course/course_file.hpp"

#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* cuda_skeleton = R"cu(// Check this file with: espgrade check kernel.cu
#include "coulomb.h"

__global__ void potential(const sAtom* atoms, int nAtoms, float gs, int gSize, float* grid) {
    // Your kernel.
}

// atoms and grid are device pointers: host code cannot read or write through them.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    const dim3 blocks(1);
    const dim3 threads(1);
    potential<<<blocks, threads>>>(atoms, nAtoms, gs, gSize, grid);
}
)cu";

constexpr const char* cpu_skeleton = R"cpp(// Check this file with: espgrade check kernel.cpp

void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid) {
    // Your code.
}
)cpp";

constexpr const char* sheet_template = R"md(# {title}

## The task

A molecule is a list of atoms, each with a position and a charge `w`. For every point of a cubic
grid, compute `V = Σ w / r` over all atoms, where `r` is the atom's distance from the point. The
factor 1/4πε₀ is left out. Hand in `{file}`, which defines

```cpp
struct alignas(16) sAtom {{ float x, y, z, w; }};  // Defined for you, in coulomb.h.
void coulomb(const sAtom* atoms, const int nAtoms, const float gs, const int gSize, float* grid);
```

- Point (x, y, z) lies at (x·gs, y·gs, z·gs), and belongs in `grid[z*gSize*gSize + y*gSize + x]`.
- `grid` is zero on entry. `atoms` must stay unchanged.
- {pointers}
- `nAtoms` and `gSize` are at least 1, and need not divide by anything. No atom lies within
  `0.01·gs` of a point.
- The function is called many times in one process, with changing atoms and sizes.
- It is compiled with `{flags}`.

## When a map is right

Every point has to be finite, and this close to `V` in double precision:

    2⁻²⁴ · ( (64 + 3·√nAtoms) · Σ|w|/r  +  (4 + gSize/2) · gSize·gs · Σ|w|/r² )

Plain `float` arithmetic meets this, in any order of summation. Grading uses these sizes, with other
atoms than `espgrade check` does.

| case | size | seconds for one call | timed |
|---|---|---|---|
{cases}
## Points

One evaluation is one atom at one point, and 1 Gevals/s is 10⁹ of them a second. Your speed is the
evaluations of the timed cases over the sum of their mean times{device}.

| part | points | rule |
|---|---|---|
| working | {working:g} | Right on every case{conditions}. Running out of time on a large case keeps these points, but gives no speed. |
| efficient | {efficient:g} | {efficiency}; linear between. |
| bonus | up to {bonus:g} | {bonus_rule} Speeds within {tie:g}% tie. |

Your best submission counts, so handing in again never costs points. The bonus can improve a
grade, but does not count towards passing.
{deadlines}
## Check your work

Run `espgrade check {file}` in this folder. It applies these rules, and says what is wrong or slow.
)md";

std::string case_rows(const Course& course) {
    std::string rows;
    for (const Case& recipe : all_cases(course)) {
        const Seconds limit =
            recipe.is_small() ? course.limits.small_case : course.limits.large_case;
        const std::vector<Case>& timed = course.cases.timed;
        rows += fmt::format(
            "| {} | {} | {:g} | {} |\n", replace_all(recipe.name, "|", "\\|"), describe(recipe),
            limit.count(),
            std::ranges::find(timed, recipe.name, &Case::name) != timed.end() ? "yes" : "");
    }
    return rows;
}

std::string efficiency_rule(const Threshold& threshold) {
    if (threshold.full_speed) {
        return fmt::format("All from {:g} Gevals/s, none up to two thirds of that",
                           *threshold.full_speed);
    }
    return fmt::format("All from {:g}% of the speed of espgrade's yardstick, none up to {:g}%",
                       100 * threshold.full_share, 100 * threshold.zero_share);
}

std::string efficiency_rules(const Rubric& rubric) {
    std::string text =
        rubric.machines.empty() ? efficiency_rule(rubric.threshold) : "The lowest of these";
    for (const NamedMachine& machine : rubric.machines) {
        text += fmt::format(". On {} ({}): {}", machine.name, machine.device,
                            efficiency_rule(machine.threshold));
    }
    return text;
}

std::string bonus_rule(const Rubric& rubric) {
    if (rubric.bonus_rule == BonusRule::by_rank) {
        return "Evenly by rank down to 1, for those at or above the mean speed.";
    }
    std::string text =
        "Your share of the fastest speed in the class, times your share of the efficiency points.";
    if (rubric.bonus_rule == BonusRule::capped) {
        text += fmt::format(" For nine tenths of it, no speed counts as more than {}.",
                            rubric.threshold.full_speed || !rubric.machines.empty()
                                ? "the yardstick's, or four thirds of a stated speed that earns "
                                  "all efficiency points"
                                : "the yardstick's");
    }
    return text;
}

std::string deadline_rules(const Rubric& rubric) {
    std::string text;
    for (const Part part : all_parts) {
        if (const std::optional<UnixTime> deadline = rubric.deadlines[part]) {
            text += fmt::format("- {}: {}\n", name_of(part), rubric.calendar.text(*deadline));
        }
    }
    return text.empty()
               ? ""
               : fmt::format(
                     "\n## Deadlines\n\n{}\nWorking and efficient lose {:g} points for each "
                     "started day late. The bonus accepts nothing late.\n",
                     text, rubric.late_points_per_day);
}

} // namespace

std::string solution_skeleton(Track track) {
    return track == Track::cuda ? cuda_skeleton : cpu_skeleton;
}

std::string assignment_sheet(const Course& course) {
    const bool is_cuda = course.track == Track::cuda;
    const Rubric& rubric = course.rubric;
    const std::string& device = course.timing.grading_device;
    std::string conditions = is_cuda ? ", on the GPU by several blocks of several threads" : "";
    conditions += is_cuda && course.sanitizer == SanitizerPolicy::fail
                      ? ", with no invalid memory access or data race"
                      : ", with no write outside `grid`";
    return fmt::format(
        fmt::runtime(sheet_template), fmt::arg("title", course.title),
        fmt::arg("file", solution_name(course.track)),
        fmt::arg("pointers",
                 is_cuda ? "Both are device pointers. You may allocate, copy, use streams and "
                           "return before your kernels end; all of it is timed."
                         : "You may use OpenMP, threads and vector intrinsics."),
        fmt::arg("flags", (is_cuda ? "nvcc " : "g++ ") + join(course.flags, " ")),
        fmt::arg("cases", case_rows(course)),
        fmt::arg("device", device.empty() ? "" : ", on " + device),
        fmt::arg("working", rubric.working_points), fmt::arg("conditions", conditions),
        fmt::arg("efficient", rubric.efficient_points),
        fmt::arg("efficiency", efficiency_rules(rubric)),
        fmt::arg("deadlines", deadline_rules(rubric)), fmt::arg("bonus", rubric.bonus_points),
        fmt::arg("bonus_rule", bonus_rule(rubric)), fmt::arg("tie", 100 * rubric.tie_share));
}

} // namespace espgrade
