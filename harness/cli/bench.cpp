#include "harness/cli/course_view.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/timing/reference_steps.hpp"
#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

std::string steps_json(const std::vector<StepSpeed>& steps) {
    Json json{{"rows", Json::array()}, {"other_cases", Json::array()}};
    for (const StepSpeed& step : steps) {
        json[step.is_headline ? "rows" : "other_cases"].push_back(
            {{"name", step.name},
             {"gevals_per_second", step.gevals_per_second},
             {"device", step.device},
             {"atoms", step.recipe.atom_count},
             {"size", step.recipe.grid.size},
             {"share_of_peak", or_null(step.share_of_peak)},
             {"lecture_gevals_per_second", or_null(step.lecture_gevals_per_second)}});
    }
    return json_text(json, 2) + '\n';
}

std::string steps_table(const std::vector<StepSpeed>& steps) {
    std::vector<Cells> lines{
        {"step", "atoms", "grid", "Gevals/s", "speed-up", "of peak", "lecture", "its speed-up"}};
    const StepSpeed& naive = steps.front();
    for (const StepSpeed& step : steps) {
        const std::optional<double> lecture = step.lecture_gevals_per_second;
        lines.push_back(
            {step.is_headline ? step.name : "", std::to_string(step.recipe.atom_count),
             fmt::format("{}³", step.recipe.grid.size), speed_text(step.gevals_per_second),
             speed_text(step.gevals_per_second / naive.gevals_per_second),
             step.share_of_peak ? fmt::format("{:.3f}", *step.share_of_peak) : "",
             lecture ? speed_text(*lecture) : "",
             lecture ? speed_text(*lecture / naive.lecture_gevals_per_second.value_or(1)) : ""});
    }
    const std::string& last_device = steps.back().device;
    return fmt::format("{}{}\n\n{}", naive.device,
                       last_device == naive.device ? "" : "; " + last_device,
                       text_table(lines, "lrrrrrrr"));
}

} // namespace

Exit run_bench(const fs::path& folder, bool as_json) {
    if (!folder.empty()) {
        const CourseView checked(
            {folder}); // A wrong folder is refused now, and not after the timing.
    }
    std::vector<StepSpeed> steps;
    for (const Track track : {Track::cpu, Track::cuda}) {
        const Course course = default_course(track);
        const Platform platform(course, {});
        if (platform.target() == Target::emulated) {
            tell(fmt::format("The GPU steps are left out, as {}.", platform.why_emulated));
        } else {
            std::ranges::copy(time_reference_steps(platform, course, tell),
                              std::back_inserter(steps));
        }
    }
    if (!folder.empty()) {
        std::vector<ReferenceSpeed> speeds;
        for (const StepSpeed& step : steps) {
            if (step.is_headline) {
                speeds.push_back({step.name, step.device, step.gevals_per_second});
            }
        }
        CourseView({folder}, CourseUse::writing).store.add_reference_speeds(speeds);
    }
    print_result(as_json ? steps_json(steps) : steps_table(steps));
    return Exit::done;
}

} // namespace espgrade
