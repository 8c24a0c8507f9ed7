#include "harness/cli/doctor_probes.hpp"

#include "harness/compile/platform.hpp"
#include "harness/compile/remedies.hpp"
#include "harness/course/molecule_cases.hpp"
#include "harness/grading/machine_proof.hpp"
#include "harness/judge/check.hpp"
#include "harness/judge/sanitizer.hpp"
#include "harness/profile/profiler_runs.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/timing/call_timer.hpp"
#include "harness/timing/quiet_device.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Case probe_case() { return coulomb_case("probe", 1, 4, 1); }

/// Without a GPU, nvcc's code never runs, so only one probe has nvcc compile it.
enum class Nvcc : std::uint8_t { if_needed, always };

Module compiled_probe(const JudgeContext& context, const Sources& sources,
                      Nvcc nvcc = Nvcc::if_needed) {
    const DeviceLock turn(context.platform, LockMode::shared, [](std::string_view) {});
    Build build = context.platform.backend->compile({.platform = context.platform,
                                                     .assignment = context.assignment,
                                                     .sources = sources,
                                                     .is_further_build = nvcc == Nvcc::if_needed,
                                                     .is_for_sanitizer = true});
    if (const auto* fault = std::get_if<Fault>(&build)) {
        throw MachineError(fmt::format("{} {}", fault->message, fault->feedback.compiler_log));
    }
    return std::get<Module>(std::move(build));
}

Module probe_module(const JudgeContext& context, std::string_view preamble, std::string_view body,
                    Nvcc nvcc = Nvcc::if_needed) {
    return compiled_probe(
        context,
        {{solution_name(context.assignment.track),
          fmt::format(
              "{}\nvoid coulomb(const sAtom* atoms, int, float, int, float* grid) {{ {} }}\n",
              preamble, body)}},
        nvcc);
}

/// `kernel_body` is in CUDA's words, and runs in one block of 64 threads.
Module kernel_module(const JudgeContext& context, const std::string& kernel_body) {
    if (context.assignment.track == Track::opencl) {
        Sources sources = skeleton_sources(*context.assignment.task, Track::opencl);
        sources[0].text =
            replace_all(sources[0].text, "// Your kernel.",
                        replace_all(replace_all(kernel_body, "threadIdx.x", "get_local_id(0)"),
                                    "__shared__", "local"));
        sources[1].text =
            replace_all(replace_all(sources[1].text, "global_size = 1", "global_size = 64"),
                        "&global_size, nullptr", "&global_size, &global_size");
        return compiled_probe(context, sources);
    }
    return probe_module(
        context,
        fmt::format("__global__ void probe(const sAtom* atoms, float* grid) {{ {} }}", kernel_body),
        "probe<<<1, 64>>>(atoms, grid);");
}

std::vector<float> probe_output(const JudgeContext& context, const Module& module) {
    const Case test_case = probe_case();
    const DeviceLock turn(context.platform, LockMode::shared, [](std::string_view) {});
    WorkerProcess worker(context.platform, context.assignment.limits, module, {&test_case, 1});
    const Call call = worker.call(*context.problems.solved(test_case), Seconds(30));
    if (call.early_exit) {
        throw MachineError("a test program did not run to its end: " + failure_of(call));
    }
    const ByteView grid = call.outputs.back();
    const auto* first = reinterpret_cast<const float*>(grid.data());
    const std::span values(first, grid.size() / sizeof(float));
    return {values.begin(), values.end()};
}

/// A sentence or two for each way in which the card or its toolkit holds grading back.
std::string limits_of_card(const Platform& platform) {
    if (!platform.gpu) {
        return "";
    }
    const Gpu& gpu = *platform.gpu;
    std::string text;
    if (gpu.is_exclusive) {
        text += " The card is in exclusive mode, so checks take turns and the host's clock times "
                "the calls. To leave that mode, run `nvidia-smi -c DEFAULT` as root.";
    }
    if (gpu.has_watchdog) {
        text += " The card drives a display, so the driver ends kernels after a few seconds, which "
                "counts as the time limit. Grade on another card, or without a desktop.";
    }
    // A card of 4 GB reports somewhat less.
    if (gpu.memory_bytes > 0 && gpu.memory_bytes < 3584 * mebibyte) {
        text += fmt::format(" The card has {} MiB, and the built-in tasks are made for 4 GB. Set "
                            "smaller timed cases under [cases].",
                            gpu.memory_bytes / mebibyte);
    }
    if (contains(platform.machine.compiler, "C++17")) {
        text += " This nvcc has no C++20. Write the starter kit on this machine, so that checks at "
                "home use C++17 too, or install CUDA 12.";
    }
    return text;
}

} // namespace

ProbeResult probe_protection(const JudgeContext& context) {
    const Protection protection = context.platform.sandbox.protection();
    std::string text =
        protection == Protection::none
            ? "No sandbox works here, so `grade` refuses to run. Install bubblewrap, or use Linux "
              "5.13 or later with landlock among its lsm= modules."
            : fmt::format("{} with seccomp.", name_of(protection));
    for (const Protection better : {Protection::bubblewrap, Protection::landlock}) {
        const std::string failure =
            better < protection
                ? Sandbox(context.platform.runtime.file("launcher"), better).failure()
                : "";
        text += failure.empty() ? "" : fmt::format(" Not {}, as {}.", name_of(better), failure);
    }
    return {protection == Protection::none ? Health::failed : Health::ok, text};
}

ProbeResult probe_device(const JudgeContext& context) {
    const Machine& machine = context.platform.machine;
    if (const std::optional<OpenClSetup>& opencl = context.platform.opencl) {
        return {opencl->device.is_gpu ? Health::ok : Health::warning,
                fmt::format("{}, driver {}.{} The devices are {}.{}", opencl->device.name,
                            opencl->device.driver,
                            opencl->device.is_gpu
                                ? ""
                                : " Nothing is timed, as " + context.platform.why_emulated + '.',
                            opencl->device_list(),
                            opencl->devices.size() > 1
                                ? fmt::format(" {} picks one.", opencl_choice_variable)
                                : "")};
    }
    if (machine.target == Target::emulated) {
        return {
            Health::warning,
            fmt::format("CUDA is emulated and not timed, as {}. Timing needs an NVIDIA GPU, its "
                        "driver, and the CUDA Toolkit's nvcc on PATH.",
                        context.platform.why_emulated)};
    }
    const std::string limits = limits_of_card(context.platform);
    return {limits.empty() ? Health::ok : Health::warning,
            fmt::format("{}{}; {}.{}", machine.setup.device,
                        machine.driver.empty() ? "" : ", driver " + machine.driver,
                        machine.compiler, limits)};
}

ProbeResult probe_program(const JudgeContext& context) {
    const bool has_kernels = context.assignment.track != Track::cpu;
    MachineProof(context.platform, context.assignment).require();
    const char* what = has_kernels ? "A kernel" : "An OpenMP loop";
    // On the emulator, the proof does not ask nvcc.
    const bool asks_nvcc = context.platform.toolkit && !context.platform.gpu;
    const Module module = asks_nvcc ? probe_module(context, "__global__ void probe() {}",
                                                   "probe<<<1, 64>>>();", Nvcc::always)
                                    : Module{};
    const Note* refusal = module.remarks.find("nvcc");
    if (context.platform.toolkit && refusal != nullptr) {
        return {Health::warning,
                fmt::format("A kernel runs on the emulator, but {} does not work. If it refuses "
                            "this g++, name another in NVCC_CCBIN. Not checked: {}",
                            context.platform.toolkit->nvcc.string(), refusal->text)};
    }
    return {Health::ok, fmt::format("{} compiles and runs in the sandbox.", what)};
}

ProbeResult probe_denials(const JudgeContext& context) {
    const ScratchFolder outside(context.platform.runtime.work_folder());
    write_file(outside.path() / "canary", "canary");
    const Module module =
        probe_module(context, "#include <fcntl.h>\n#include <sys/socket.h>\n#include <unistd.h>",
                     fmt::format(R"probe(const char* canary = R"path({})path";
                       grid[0] = open(canary, O_RDONLY) >= 0;
                       grid[1] = open(canary, O_WRONLY) >= 0;
                       grid[2] = socket(AF_INET, SOCK_STREAM, 0) >= 0;)probe",
                                 (outside.path() / "canary").string()));
    const std::vector<float> allowed = probe_output(context, module);
    constexpr std::array deeds{"read your files", "change your files", "open a network socket"};
    std::vector<std::string> possible;
    for (std::size_t i = 0; i < deeds.size(); ++i) {
        if (allowed[i] != 0) {
            possible.emplace_back(deeds[i]);
        }
    }
    if (possible.empty()) {
        return {Health::ok, "A program was denied a file outside the sandbox, and the network."};
    }
    return {Health::failed,
            fmt::format("Student code can {}. See the line on the sandbox.", join(possible, ", "))};
}

ProbeResult probe_address_sanitizer(const JudgeContext& context) {
    const Case test_case = probe_case();
    const Module module = probe_module(context, "", "*grid = atoms[1].w;");
    const DeviceLock turn(context.platform, LockMode::shared, [](std::string_view) {});
    const SanitizerReport report =
        run_sanitizer(context, module, SanitizerTool::memcheck, {&test_case, 1});
    if (report.finding) {
        return {Health::ok, "A read out of bounds was found."};
    }
    return {Health::warning, fmt::format("AddressSanitizer missed a known bug: {}. Results will "
                                         "say \"not checked\". Install g++'s libasan.",
                                         report.why_unchecked.empty() ? "it reported nothing"
                                                                      : report.why_unchecked)};
}

ProbeResult probe_sanitizer(const JudgeContext& context) {
    const Case test_case = probe_case();
    for (const auto& [tool, bug] :
         {std::pair(SanitizerTool::memcheck, "grid[threadIdx.x] = atoms[threadIdx.x].w;"),
          {SanitizerTool::racecheck,
           "__shared__ float s[64]; s[threadIdx.x] = atoms[0].w + threadIdx.x;"
           "grid[threadIdx.x] = s[63 - threadIdx.x];"}}) {
        const Module module = kernel_module(context, bug);
        const DeviceLock turn(context.platform, LockMode::shared, [](std::string_view) {});
        const SanitizerReport report =
            context.platform.backend->access_checks == AccessChecks::the_target_itself
                ? SanitizerReport{check(context, module, {&test_case, 1}).fault}
                : run_sanitizer(context, module, tool, {&test_case, 1});
        if (!report.finding) {
            return {
                Health::warning,
                fmt::format(
                    fmt::runtime(
                        context.platform.opencl
                            ? "Oclgrind missed a known bug: {1}. Results will say \"not checked\". "
                              "Install oclgrind."
                            : "compute-sanitizer's {0} missed a known bug: {1}. Results will say "
                              "\"not checked\". Put the toolkit's compute-sanitizer on PATH."),
                    name_of(tool),
                    report.why_unchecked.empty() ? "it reported nothing" : report.why_unchecked)};
        }
    }
    return {Health::ok, "A read out of bounds and a race were both found."};
}

ProbeResult probe_profiler(const JudgeContext& context) {
    const Platform& platform = context.platform;
    Words troubles;
    if (!platform.toolkit || !platform.toolkit->disassembler) {
        troubles.emplace_back("Profiles lack the machine code and the cost of each line, as "
                              "nvdisasm is not installed. It is a part of the CUDA Toolkit.");
    }
    if (platform.backend->is_gpu) {
        const Module module = kernel_module(context, "grid[threadIdx.x] = atoms[0].w;");
        const SharedProblem problem = context.problems.solved(probe_case());
        const DeviceLock turn(platform, LockMode::exclusive, [](std::string_view) {});
        const TracedCall traced = trace_call(context, module, *problem);
        if (!traced.timeline) {
            troubles.push_back(fmt::format("Profiles lack the timeline, as {}.", traced.trouble));
        }
        if (const CountedCall counted = count_call(context, module, {}, *problem, traced.timeline);
            counted.kernels.empty()) {
            troubles.push_back(
                fmt::format("Profiles lack what limits a kernel and what its lines cost, as {}.",
                            counted.trouble));
        }
    }
    if (!troubles.empty()) {
        return {Health::warning, join(troubles, " ")};
    }
    return {Health::ok, platform.backend->is_gpu
                            ? "A timeline was recorded, and the hardware counters were read."
                            : "Profiles can show the machine code. All times need a GPU."};
}

ProbeResult probe_clock(const JudgeContext& context) {
    const DeviceLock turn(context.platform, LockMode::exclusive, [](std::string_view) {});
    CallTimer call_timer(context, Inputs::repeated);
    const Sample sample = call_timer.time_yardstick().front();
    if (const std::string& reason = call_timer.why_no_keeper(); !reason.empty()) {
        return {
            Health::warning,
            fmt::format(
                "The host's clock times single calls, as {}. {}", reason,
                call_timer.why_unranked().empty()
                    ? "That is precise enough to rank the default cases, but not much shorter ones."
                    : "Nothing can be ranked, as " + call_timer.why_unranked() + '.')};
    }
    return {Health::ok,
            sample.clock != ClockKind::host
                ? fmt::format("The card's own clock is used. {:.0f} µs are taken off each "
                              "measurement for switching contexts.",
                              1e6 * sample.switch_seconds)
                : "The host's clock is used, and short calls are timed several at once."};
}

ProbeResult probe_timing(const JudgeContext& context) {
    const DeviceLock turn(context.platform, LockMode::exclusive, [](std::string_view) {});
    const std::optional<Gpu>& gpu = context.platform.gpu;
    const bool is_watched = !gpu || card_state(*gpu);
    const std::string disturbance =
        context.platform.backend->disturbance(context.assignment.timing, 0);
    CallTimer call_timer(context, Inputs::repeated);
    Timing timing;
    for (int process = 0; process < context.assignment.timing.processes; ++process) {
        for (Sample& sample : call_timer.time_yardstick()) {
            sample.process = process;
            timing.push_back(sample);
        }
    }
    const Speed speed = speed_of(timing);
    std::string trouble;
    if (!is_watched) {
        trouble = " Without libnvidia-ml, other programs on the card are noticed only if they "
                  "change the yardstick's speed.";
    } else if (!disturbance.empty()) {
        trouble = fmt::format(" But {}.", with_remedy(context.platform, disturbance));
    } else if (speed.uncertainty > context.assignment.rubric.tie_share) {
        trouble = " Speeds that differ by less than that will tie. A machine that nothing else "
                  "uses is more precise.";
    }
    return {trouble.empty() ? Health::ok : Health::warning,
            fmt::format("The yardstick runs at {} {} ± {:.2f}%.{}", speed_text(speed.value),
                        context.assignment.task->unit, 100 * speed.uncertainty, trouble)};
}

} // namespace espgrade
