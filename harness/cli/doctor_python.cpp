// What `doctor` says of Python and its libraries.
#include "harness/cli/doctor_probes.hpp"
#include "harness/support/parallel.hpp"
#include "harness/task/python_interface.hpp"
#include "harness/timing/quiet_device.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// Starts a worker that imports the library, as one for a hand-in would.
ProbeResult probe_library(const JudgeContext& context, const PythonLibrary& library) {
    const Platform& platform = context.platform;
    if (!platform.python().libraries.contains(library.module)) {
        return {Health::warning, fmt::format("{} is not installed. {}.", library.title,
                                             platform.python().how_to_install(library))};
    }
    const Sources sources{
        {python_solution_name,
         fmt::format("import {0}\nprint('version', getattr({0}, '__version__', None) or "
                     "{0}.VERSION_TEXT)\n{1}",
                     library.module, python_skeleton(*platform.task))}};
    const Build build = platform.compile(context.assignment, sources);
    if (std::holds_alternative<Fault>(build)) {
        return {Health::ok, fmt::format("{} is installed, but needs a GPU.", library.title)};
    }
    try {
        const Case test_case = small_cases(context.assignment).front();
        WorkerProcess worker(platform, context.assignment.limits, std::get<Module>(build),
                             {&test_case, 1}, {.is_timed = false});
        const Call call = worker.call(*context.problems.solved(test_case), Seconds(10));
        if (call.early_exit) {
            throw MachineError(call.early_exit->cause(context.assignment.limits));
        }
        const bool is_simulated = !platform.backend->is_timed() && !library.simulator.empty();
        return {Health::ok,
                fmt::format("{} {} loads in the sandbox.{}", library.title,
                            first_group(worker.finish().output, R"(^version (\S+))"),
                            is_simulated ? fmt::format(" Without a GPU, {} runs its kernels.",
                                                       library.simulator)
                                         : "")};
    } catch (const MachineError& error) {
        return {Health::warning, fmt::format("{} is installed, but {}. Hand-ins that import it "
                                             "cannot be judged.",
                                             library.title, error.what())};
    }
}

} // namespace

std::vector<std::pair<std::string, ProbeResult>> probe_python(const JudgeContext& context) {
    std::vector<std::pair<std::string, ProbeResult>> readings;
    try {
        const PythonSetup& python = context.platform.python();
        readings.emplace_back(
            "python", ProbeResult{Health::ok, fmt::format("Python {}, at {}.", python.version,
                                                          python.interpreter.string())});
    } catch (const MachineError& lack) {
        return {{"python",
                 {Health::warning,
                  fmt::format("Hand-ins in Python cannot be judged, as {}.", lack.what())}}};
    }
    const std::span<const PythonLibrary> libraries = python_libraries();
    readings.resize(1 + libraries.size());
    const DeviceLock turn(context.platform, LockMode::shared, [](std::string_view) {});
    const std::optional<Gpu>& gpu = context.platform.gpu;
    for_each_parallel(libraries.size(), gpu ? gpu->most_checks_at_once() : usable_cores(),
                      [&](std::size_t i) {
                          readings[1 + i] = {"python " + libraries[i].module,
                                             probe_library(context, libraries[i])};
                      });
    return readings;
}

} // namespace espgrade
