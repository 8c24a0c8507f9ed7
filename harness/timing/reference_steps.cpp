#include "harness/timing/reference_steps.hpp"

#include "harness/compile/platform.hpp"
#include "harness/run/worker_process.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/timing/quiet_device.hpp"
#include "reference/exact_map.hpp"
#include "reference/lecture.hpp"
#include "reference/molecule.hpp"
#include "reference/random.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr std::string_view peak_name = "gpu-rsqrt-peak";

/// All steps share the grid, and each gets the atoms that keep it busy for a moment.
Case step_case(int atoms) { return {"steps", atoms, {256, 0.5F}}; }

void require_right_at_samples(std::string_view name, const Problem& problem,
                              std::span<const float> map) {
    std::vector<std::size_t> indices(256);
    Random random(1);
    std::ranges::generate(indices, [&] { return random.below(map.size()); });
    const std::vector<Interval> expected = exact_points(problem, indices);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (!expected[i].contains(map[indices[i]])) {
            throw MachineError(fmt::format("{} is wrong on this machine", name));
        }
    }
}

std::vector<StepSpeed> time_step(const Platform& platform, const Course& course,
                                 std::string_view name, std::span<const Case> cases) {
    constexpr int calls = 3;
    WorkerProcess worker(platform, course.limits, platform.reference(name), cases);
    std::vector<StepSpeed> speeds;
    for (const Case& recipe : cases) {
        const Problem problem = make_problem(recipe, 1);
        std::vector<double> seconds;
        // The median passes over the first call's start-up costs.
        for (int i = 0; i < calls; ++i) {
            const Call call = call_reference(worker, problem);
            seconds.push_back(call.until_computed.count());
            if (name != peak_name) {
                require_right_at_samples(name, problem, call.map);
            }
        }
        speeds.push_back({std::string(name), platform.machine.setup.device, recipe,
                          recipe.evaluations() / median(seconds) / 1e9});
        speeds.back().is_headline = speeds.size() == 1;
    }
    return speeds;
}

std::vector<StepSpeed> time_cpu_steps(const Platform& platform, const Course& course,
                                      const Notify& notify) {
    std::vector<StepSpeed> speeds;
    for (const auto& [name, atoms] : {std::pair("cpu-naive", 3),
                                      {"cpu-cached", 12},
                                      {"cpu-vector", 256},
                                      {"cpu-parallel", 256 * usable_cores()}}) {
        notify(fmt::format("timing {}", name));
        const Case recipe = step_case(atoms);
        StepSpeed speed = time_step(platform, course, name, {&recipe, 1}).front();
        speed.lecture_gevals_per_second = lecture_steps.at(speeds.size()).gevals_per_second;
        speeds.push_back(speed);
    }
    return speeds;
}

std::vector<StepSpeed> time_gpu_steps(const Platform& platform, const Course& course,
                                      const Notify& notify) {
    std::vector<Case> cases{step_case(4096)};
    cases.insert(cases.end(), course.cases.timed.begin(), course.cases.timed.end());
    cases.insert(cases.end(), {{"odd", 16000, {161, 0.47F}}, {"crowded", 1'000'000, {32, 0.5F}}});
    std::vector<StepSpeed> speeds;
    for (const std::string_view name :
         {"gpu-naive", "gpu-tuned", "gpu-fastest", "gpu-rsqrt-peak"}) {
        notify(fmt::format("timing {}", name));
        const bool is_tuned = name != "gpu-naive" && name != peak_name;
        std::ranges::copy(
            time_step(platform, course, name, std::span(cases).first(is_tuned ? cases.size() : 1)),
            std::back_inserter(speeds));
    }
    speeds.front().lecture_gevals_per_second = lecture_steps.back().gevals_per_second;
    for (StepSpeed& speed : speeds) {
        speed.share_of_peak = speed.gevals_per_second / speeds.back().gevals_per_second;
    }
    return speeds;
}

} // namespace

std::vector<StepSpeed> time_reference_steps(const Platform& platform, const Course& course,
                                            const Notify& notify) {
    const DeviceLock turn(platform, LockMode::exclusive, notify);
    return (platform.backend->is_gpu ? time_gpu_steps : time_cpu_steps)(platform, course, notify);
}

} // namespace espgrade
