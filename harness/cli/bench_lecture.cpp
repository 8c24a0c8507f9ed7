#include "harness/cli/bench_lecture.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/course/molecule_cases.hpp"
#include "harness/run/task_program.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/parallel.hpp"
#include "harness/timing/quiet_device.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr std::string_view peak_name = "gpu-rsqrt-peak";

struct StepSize {
    int atoms = 0;
    /// All steps share this grid, and each gets the atoms that keep it busy for a moment.
    Grid grid{256, 0.5F};
};

struct StepSpeed {
    std::string name;
    std::string device;
    StepSize size;
    double speed = 0;
    std::optional<double> share_of_peak; ///< On a GPU.
    std::optional<double> lecture_speed;
    /// Measured on the grid that all steps share, and not on one of the further cases.
    bool is_headline = true;
};

std::vector<StepSpeed> time_step(const Platform& platform, const Assignment& assignment,
                                 const std::string& name, std::span<const StepSize> sizes) {
    constexpr int calls = 3;
    tell("timing " + name);
    std::vector<Case> cases;
    for (const auto& [atoms, grid] : sizes) {
        cases.push_back(coulomb_case("step", atoms, grid.size, grid.spacing));
    }
    TaskProgram program(platform, assignment.limits);
    WorkerProcess worker(
        platform, assignment.limits,
        platform.reference(name == peak_name ? platform.backend->peak_reference : name), cases);
    std::vector<StepSpeed> speeds;
    for (const Case& test_case : cases) {
        std::vector<std::size_t> indices(256);
        std::ranges::generate(indices, [&, random = Random(1)]() mutable {
            return random.below(test_case.output_elements());
        });
        const Problem problem = program.solve_at(program.make_inputs(test_case, 1), indices);
        std::vector<double> seconds;
        // The median passes over the first call's start-up costs.
        for (int i = 0; i < calls; ++i) {
            const Call call = call_reference(worker, problem, false);
            seconds.push_back(call.until_computed.count());
            const OutputView map(problem, call.outputs, call.outputs.size() - 1);
            if (name != peak_name && !std::ranges::all_of(indices, [&](std::size_t index) {
                    return map.is_right(index);
                })) {
                throw MachineError(fmt::format("{} is wrong on this machine", name));
            }
        }
        speeds.push_back({name, platform.machine.setup.device, sizes[speeds.size()],
                          test_case.work / median(seconds) / 1e9});
        speeds.back().is_headline = speeds.size() == 1;
    }
    return speeds;
}

std::vector<StepSpeed> time_cpu_steps(const Platform& platform, const Assignment& assignment) {
    std::vector<StepSpeed> speeds;
    for (const auto& [name, atoms] : {std::pair("cpu-naive", 3),
                                      {"cpu-cached", 12},
                                      {"cpu-vector", 256},
                                      {"cpu-parallel", 256 * usable_cores()}}) {
        StepSpeed speed =
            time_step(platform, assignment, name, std::array{StepSize{atoms}}).front();
        speed.lecture_speed = assignment.task->lecture.at(speeds.size()).speed;
        speeds.push_back(speed);
    }
    return speeds;
}

/// The shared grid first.
std::vector<StepSize> gpu_sizes(const Assignment& assignment) {
    std::vector<StepSize> sizes{{4096}};
    for (const Case& test_case : assignment.cases.timed) {
        const Numbers& numbers = test_case.numbers;
        sizes.push_back({static_cast<int>(numbers[0]),
                         {static_cast<int>(numbers[1]), static_cast<float>(numbers[2])}});
    }
    sizes.insert(sizes.end(), {{16000, {161, 0.47F}}, {1'000'000, {32, 0.5F}}});
    return sizes;
}

std::vector<StepSpeed> time_multilevel(const Platform& platform, const Assignment& assignment) {
    if (assignment.track == Track::cpu) {
        return time_step(platform, assignment, "cpu-multilevel", std::array{StepSize{4096}});
    }
    // Eight times the atoms and the points of the first timed case show how its time grows.
    std::vector<StepSize> sizes = gpu_sizes(assignment);
    sizes.push_back({262'144});
    return time_step(platform, assignment, "gpu-multilevel", sizes);
}

std::vector<StepSpeed> time_gpu_steps(const Platform& platform, const Assignment& assignment) {
    const std::vector<StepSize> sizes = gpu_sizes(assignment);
    std::vector<StepSpeed> speeds;
    for (const std::string name : {"gpu-naive", "gpu-tuned", "gpu-fastest", "gpu-rsqrt-peak"}) {
        const bool is_tuned = name != "gpu-naive" && name != peak_name;
        std::ranges::copy(time_step(platform, assignment, name,
                                    std::span(sizes).first(is_tuned ? sizes.size() : 1)),
                          std::back_inserter(speeds));
    }
    speeds.front().lecture_speed = assignment.task->lecture.back().speed;
    for (StepSpeed& speed : speeds) {
        speed.share_of_peak = speed.speed / speeds.back().speed;
    }
    return speeds;
}

std::string steps_json(const std::vector<StepSpeed>& steps) {
    Json json{{"rows", Json::array()}, {"other_cases", Json::array()}};
    for (const StepSpeed& step : steps) {
        json[step.is_headline ? "rows" : "other_cases"].push_back(
            {{"name", step.name},
             {"device", step.device},
             {"atoms", step.size.atoms},
             {"size", step.size.grid.size},
             {"share_of_peak", or_null(step.share_of_peak)},
             {"speed", step.speed},
             {"lecture_speed", or_null(step.lecture_speed)},
             {"unit", built_in_task(default_task_name)->unit}});
    }
    return json_text(json, 2) + '\n';
}

std::string steps_table(const std::vector<StepSpeed>& steps) {
    std::vector<Cells> lines{
        {"step", "atoms", "grid", "Gevals/s", "speed-up", "of peak", "lecture", "its speed-up"}};
    const StepSpeed& naive = steps.front();
    for (const StepSpeed& step : steps) {
        const std::optional<double> lecture = step.lecture_speed;
        lines.push_back({step.is_headline ? step.name : "", std::to_string(step.size.atoms),
                         fmt::format("{}³", step.size.grid.size), speed_text(step.speed),
                         speed_text(step.speed / naive.speed),
                         step.share_of_peak ? fmt::format("{:.3f}", *step.share_of_peak) : "",
                         lecture ? speed_text(*lecture) : "",
                         lecture ? speed_text(*lecture / naive.lecture_speed.value_or(1)) : ""});
    }
    const std::string& last_device = steps.back().device;
    return fmt::format("{}{}\n\n{}", naive.device,
                       last_device == naive.device ? "" : "; " + last_device,
                       text_table(lines, "lrrrrrrr"));
}

} // namespace

BenchReport bench_lecture_steps(bool as_json) {
    std::vector<StepSpeed> steps;
    // These come last, as they are another method and no further step.
    std::vector<StepSpeed> multilevel;
    for (const Track track : {Track::cpu, Track::cuda}) {
        const Assignment assignment = default_assignment(track);
        const Platform platform(assignment, {});
        if (platform.target() == Target::emulated) {
            tell(fmt::format("The GPU steps are left out, as {}.", platform.why_emulated));
            continue;
        }
        const DeviceLock turn(platform, LockMode::exclusive, tell);
        std::ranges::copy(
            (track == Track::cuda ? time_gpu_steps : time_cpu_steps)(platform, assignment),
            std::back_inserter(steps));
        std::ranges::copy(time_multilevel(platform, assignment), std::back_inserter(multilevel));
    }
    steps.insert(steps.end(), multilevel.begin(), multilevel.end());
    BenchReport report{as_json ? steps_json(steps) : steps_table(steps), {}};
    for (const StepSpeed& step : steps) {
        if (step.is_headline) {
            report.speeds.push_back({step.name, step.device, step.speed});
        }
    }
    return report;
}

} // namespace espgrade
