#include "harness/profile/gathering.hpp"

#include "harness/judge/check.hpp"
#include "harness/profile/line_costs.hpp"
#include "harness/profile/wastes.hpp"

namespace espgrade {
namespace {

/// Null if there is none. The worker cuts a long name short, so its start is enough.
const CompiledKernel* compiled_kernel(const std::string& symbol, const Module& build) {
    auto found = std::ranges::find(build.kernels, symbol, &CompiledKernel::name);
    if (found == build.kernels.end() && !symbol.empty()) {
        found = std::ranges::find_if(build.kernels, [&](const CompiledKernel& known) {
            return known.name.starts_with(symbol);
        });
    }
    return found != build.kernels.end() ? &*found : nullptr;
}

KernelEvidence kernel_named(const std::string& symbol, const Module& build) {
    const CompiledKernel* compiled = compiled_kernel(symbol, build);
    KernelEvidence kernel{compiled != nullptr ? compiled->name : symbol};
    kernel.name = kernel.symbol.empty() ? "with the largest launch" : plain_name(kernel.symbol);
    kernel.compiled = compiled != nullptr ? std::optional(*compiled) : std::nullopt;
    kernel.ptx = ptx_of(build, kernel.symbol);
    return kernel;
}

void add_timed_call(const TimedCall& call, SpeedEvidence& evidence) {
    const CallRecord& record = evidence.record = call.record;
    evidence.has_free_allocations = call.has_free_allocations;
    // The program can write anything into the record, also a part of its secret inputs. So the name
    // is
    // used only to choose among the compiled kernels.
    const CompiledKernel* largest = compiled_kernel(text_of(record.largest_kernel), evidence.build);
    if (!evidence.platform.backend->is_gpu) {
        evidence.busy_cores = record.processor_seconds / call.duration.count();
    } else if (record.launches > 0) {
        KernelEvidence& kernel = evidence.kernels.emplace_back(
            kernel_named(largest != nullptr ? largest->name : "", evidence.build));
        kernel.launches = static_cast<int>(record.launches);
        kernel.shape = record.largest_launch;
        kernel.launched_at = record.largest_launch_at;
    }
}

void add_emulated_call(const JudgeContext& context, const Module& module, const Outcome& outcome,
                       SpeedEvidence& evidence) {
    evidence.record = outcome.timed_record;
    for (const EmulatedLaunches& launches : outcome.timed_launches) {
        KernelEvidence& kernel =
            evidence.kernels.emplace_back(kernel_named(launches.symbol, evidence.build));
        if (launches.symbol.empty()) {
            kernel.name = "at " + evidence.line_at(launches.code_offset);
        }
        kernel.launches = launches.count;
        kernel.shape = launches.largest;
        kernel.launched_at = launches.launched_at;
    }
    std::ranges::stable_sort(evidence.kernels, std::greater{}, [](const KernelEvidence& kernel) {
        return kernel.shape.block_count() * kernel.shape.block_size();
    });
    const std::vector<Case> small = small_cases(context.assignment);
    if (const Case* traced = traced_case(small)) {
        evidence.wastes = access_wastes(context.platform, module.build_for(*traced), *traced,
                                        outcome.slow_accesses);
    }
}

std::vector<KernelEvidence> traced_kernels(const Timeline& timeline, const Module& build) {
    constexpr std::size_t most_kernels = 20;
    Words symbols = timeline.costliest_kernels();
    symbols.resize(std::min(symbols.size(), most_kernels));
    return mapped<KernelEvidence>(symbols, [&](const std::string& symbol) {
        const std::vector<TracedLaunch>& launches = timeline.launches.at(symbol);
        KernelEvidence kernel = kernel_named(symbol, build);
        kernel.launches = static_cast<int>(launches.size());
        kernel.seconds = seconds_in(launches);
        kernel.shape = std::ranges::max(launches, {}, &TracedLaunch::seconds).shape;
        kernel.launched_at =
            timeline.launched_at.contains(symbol) ? timeline.launched_at.at(symbol) : 0;
        return kernel;
    });
}

} // namespace

SpeedEvidence evidence_from_check(const JudgeContext& context, const Sources& sources,
                                  const Module& module, const TimedRun& measured,
                                  const Case& test_case) {
    const Module& build = module.build_for(test_case);
    SpeedEvidence evidence{context.platform, sources, build, test_case, [&](std::uint64_t offset) {
                               return source_line(context.platform, build, offset);
                           }};
    if (measured.last_call.test_case != nullptr && !measured.timing.empty()) {
        add_timed_call(measured.last_call, evidence);
    } else if (context.platform.backend->access_checks == AccessChecks::the_target_itself &&
               module.doubt.empty()) {
        add_emulated_call(context, module, measured.outcome, evidence);
    }
    return evidence;
}

void add_tool_output(ToolOutput output, SpeedEvidence& evidence) {
    if (output.timeline) {
        evidence.kernels = traced_kernels(*output.timeline, evidence.build);
        evidence.timeline = std::move(output.timeline);
    }
    std::map<std::string, Instructions> machine_code =
        read_machine_code(evidence.build, output.listing);
    for (KernelEvidence& kernel : evidence.kernels) {
        kernel.machine_code = std::move(machine_code[kernel.symbol]);
        if (const auto found = output.counters.find(kernel.symbol);
            found != output.counters.end()) {
            kernel.counters = std::move(found->second);
        }
        kernel.costs = line_costs(kernel, evidence);
    }
}

} // namespace espgrade
