#include "harness/profile/speed_stage.hpp"

#include "harness/profile/advice.hpp"
#include "harness/profile/gathering.hpp"
#include "harness/profile/presentation.hpp"
#include "harness/profile/profiled_case.hpp"
#include "harness/profile/profiler_runs.hpp"
#include "harness/profile/wastes.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>
#include <future>

namespace espgrade {
namespace {

/// What the yardstick does is sound for its task, so code that is about as fast gets no advice.
bool is_near_yardstick(const SpeedStage& stage, const TimedRun& measured) {
    return !measured.timing.empty() && stage.yardstick_speed > 0 &&
           speed_of(measured.timing).value >= 0.9 * stage.yardstick_speed;
}

std::vector<Advice> advise(const SpeedStage& stage, const SpeedEvidence& evidence,
                           TimedRun& measured) {
    Feedback& remarks = measured.outcome.remarks;
    if (!stage.context.platform.backend->is_timed() && !evidence.kernels.empty()) {
        if (const std::string text = resources_text(evidence.kernels.front()); !text.empty()) {
            remarks.add(NoteKind::speed, "resources", text);
        }
    }
    std::vector<Advice> advice =
        is_near_yardstick(stage, measured) ? std::vector<Advice>() : advice_from(evidence);
    for (const Advice& step : advice) {
        remarks.add(as_hint(step));
    }
    return advice;
}

void remark_on_listing(const std::string& listing, SpeedEvidence& evidence) {
    if (!evidence.platform.toolkit) {
        evidence.remarks.emplace_back(
            "There is no compiled code to show, as nvcc is not installed.");
    } else if (listing.empty()) {
        evidence.remarks.emplace_back(
            evidence.platform.toolkit->disassembler
                ? "There is no machine code to show, as nvdisasm could not read it."
                : "There is no machine code to show, as nvdisasm is not installed.");
    }
}

/// Takes the traced call's record, and notes how its launches compare with the timed case's.
void adopt_trace(const TracedCall& traced, const ProfiledCase& chosen, const TimedRun& measured,
                 SpeedEvidence& evidence) {
    const bool is_smaller = chosen.run.numbers != chosen.wanted.numbers;
    if (is_smaller) {
        evidence.remarks.push_back(
            fmt::format("Case {} ({}) would take too long to profile, so this is a smaller one.",
                        chosen.wanted.name, chosen.wanted.description));
    }
    if (!traced.timeline) {
        return evidence.remarks.push_back(
            fmt::format("There is no timeline, as {}.", traced.trouble));
    }
    evidence.record = traced.record;
    if (!is_smaller) {
        evidence.timed_seconds = chosen.seconds;
        if (chosen.seconds && traced.timeline->seconds > 1.2 * *chosen.seconds) {
            evidence.remarks.push_back(
                fmt::format("When the speed was measured, a call took {}. In that measurement the "
                            "calls follow each other closely and nothing is recorded, so the gaps "
                            "are shorter than in the timeline.",
                            duration_text(chosen.seconds)));
        }
        return;
    }
    const double blocks = traced.record.largest_launch.block_count();
    evidence.block_scale =
        measured.last_call.test_case != nullptr && blocks > 0
            ? std::max(measured.last_call.record.largest_launch.block_count() / blocks, 1.0)
            : 1.0 * static_cast<double>(chosen.wanted.output_elements()) /
                  static_cast<double>(chosen.run.output_elements());
}

/// Returns Nsight Compute's report.
std::string measure_on_card(const SpeedStage& stage, const ProfiledCase& chosen,
                            const TimedRun& measured,
                            const std::function<DeviceLock()>& lock_device,
                            SpeedEvidence& evidence) {
    const JudgeContext& context = stage.context;
    // Neither of these needs the card.
    auto wastes = std::async(std::launch::async, [&] {
        return stage.module.python ? std::nullopt : trace_on_emulator(context, stage.sources);
    });
    auto listing = std::async(std::launch::async,
                              [&] { return disassemble(context.platform, evidence.build.cubin); });
    const Problem problem = context.problems.inputs_alone(chosen.run);

    std::optional<DeviceLock> lock = lock_device();
    TracedCall traced = trace_call(context, evidence.build, problem);
    CountedCall counted =
        count_call(context, evidence.build, stage.sources, problem, traced.timeline);
    lock.reset();

    adopt_trace(traced, chosen, measured, evidence);
    if (counted.kernels.empty()) {
        evidence.remarks.push_back(fmt::format(
            "What limits each kernel and what each line costs were not measured, as {}.",
            counted.trouble));
    }
    if (std::optional<std::vector<Waste>> found = wastes.get()) {
        evidence.wastes = std::move(*found);
        evidence.were_accesses_traced = true;
    } else {
        evidence.remarks.emplace_back("Coalescing and bank conflicts were not looked at, as the "
                                      "emulator that finds them cannot run this code.");
    }
    ToolOutput output{std::move(traced.timeline), std::move(counted.kernels), listing.get()};
    for (const std::string& cubin : traced.cubins) {
        output.listing += disassemble(context.platform, cubin);
    }
    remark_on_listing(output.listing, evidence);
    add_tool_output(std::move(output), evidence);
    if (evidence.has_free_allocations && evidence.timeline &&
        evidence.timeline->total(Activity::allocation) > 0) {
        evidence.remarks.emplace_back(
            "The timeline shows the allocations as you wrote them. The timing does not charge for "
            "them, so the lines' shares leave them out.");
    }
    return std::move(counted.report);
}

void measure_opencl(const SpeedStage& stage, const ProfiledCase& chosen, const TimedRun& measured,
                    const std::function<DeviceLock()>& lock_device, SpeedEvidence& evidence) {
    const Problem problem = stage.context.problems.inputs_alone(chosen.run);
    const DeviceLock lock = lock_device();
    TracedCall traced = trace_call(stage.context, evidence.build, problem);
    adopt_trace(traced, chosen, measured, evidence);
    add_tool_output({std::move(traced.timeline)}, evidence);
    evidence.remarks.emplace_back(
        stage.context.platform.backend->is_gpu
            ? "For OpenCL, a profile has only the time of each kernel, run alone."
            : "These times are the processor's, and a GPU's may be in other proportions.");
}

void read_emulated_code(SpeedEvidence& evidence) {
    evidence.remarks.emplace_back(
        "Nothing was timed, as this ran on the emulator. The findings are facts about the code, "
        "and only a GPU can tell what they cost.");
    const std::string listing = disassemble(evidence.platform, evidence.build.cubin);
    remark_on_listing(listing, evidence);
    add_tool_output({.listing = listing}, evidence);
}

void read_loops(const SpeedStage& stage, SpeedEvidence& evidence) {
    const Platform& platform = stage.context.platform;
    const std::string report = platform.backend->loop_report(
        {platform, stage.context.assignment, stage.sources, evidence.test_case.macros});
    if (std::optional<Waste> loops = scalar_loops(evidence, report)) {
        evidence.wastes.push_back(std::move(*loops));
    } else if (report.empty()) {
        evidence.remarks.emplace_back("The compiler has said nothing of the loops. With the "
                                      "course's flags, it may not try to vectorise them.");
    }
}

ProfileSpeeds speeds_for(const ProfiledCase& chosen, const TimedRun& measured, const Task& task) {
    ProfileSpeeds speeds;
    if (chosen.seconds) {
        speeds.overall = speed_of(measured.timing).value;
        speeds.own_on_case = chosen.wanted.work / *chosen.seconds / task.unit_size;
    }
    if (const auto found = measured.yardstick_seconds.find(chosen.wanted.name);
        found != measured.yardstick_seconds.end()) {
        speeds.yardstick_on_case = chosen.wanted.work / found->second / task.unit_size;
    }
    return speeds;
}

/// On the processor, the whole function counts as the one kernel.
void add_function_as_kernel(const ProfiledCase& chosen, const Task& task, Profile& profile) {
    ProfiledKernel& function =
        profile.kernels.emplace_back(ProfiledKernel{task.function.name, 1, chosen.seconds});
    if (const auto idle =
            std::ranges::find(profile.advice, name_of(SlowCause::idle_cores), &Advice::code);
        idle != profile.advice.end()) {
        function.limit = Bottleneck::parallelism;
        function.limit_text = idle->evidence;
    }
    profile.call_seconds = chosen.seconds;
    profile.host_seconds = chosen.seconds ? std::optional(0.0) : std::nullopt;
}

} // namespace

void add_hints(const SpeedStage& stage, TimedRun& measured) {
    const Assignment& assignment = stage.context.assignment;
    if (const Case* timed = measured.last_call.test_case; assignment.is_timed()) {
        advise(stage,
               evidence_from_check(stage.context, stage.sources, stage.module, measured,
                                   timed != nullptr ? *timed : assignment.cases.timed.front()),
               measured);
    }
}

Profile make_profile(const SpeedStage& stage, TimedRun& measured,
                     const std::function<DeviceLock()>& lock_device) {
    const JudgeContext& context = stage.context;
    const Platform& platform = context.platform;
    const bool is_on_processor = context.assignment.track == Track::cpu;
    const bool runs_again = platform.opencl || platform.backend->is_gpu;
    const ProfiledCase chosen = case_to_profile(context, stage.module, measured);
    const Case& test_case = runs_again ? chosen.run : chosen.wanted;

    SpeedEvidence evidence =
        evidence_from_check(context, stage.sources, stage.module, measured, test_case);
    std::string report;
    if (platform.opencl) {
        measure_opencl(stage, chosen, measured, lock_device, evidence);
    } else if (platform.backend->is_gpu) {
        report = measure_on_card(stage, chosen, measured, lock_device, evidence);
    } else if (is_on_processor) {
        read_loops(stage, evidence);
    } else {
        read_emulated_code(evidence);
    }
    if (is_near_yardstick(stage, measured)) {
        evidence.remarks.emplace_back(
            "Advice is left out, as your code has at least 90% of the yardstick's speed.");
    }
    Profile profile = profile_from(evidence, advise(stage, evidence, measured),
                                   speeds_for(chosen, measured, *platform.task));
    if (is_on_processor) {
        add_function_as_kernel(chosen, *platform.task, profile);
    }
    profile.report = std::move(report);
    return profile;
}

} // namespace espgrade
