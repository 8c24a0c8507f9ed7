#include "harness/timing/emulated_hints.hpp"

#include "harness/judge/failed_call.hpp"
#include "harness/timing/hints.hpp"

#include <fmt/core.h>

#include <set>

namespace espgrade {
namespace {

/// Makes one hint for each kind of slow access. For each kind, the emulator first sends its share
/// of the traffic, and then its places in the code.
std::vector<Note> access_hints(const Platform& platform, const Module& build, const Case& traced,
                               const std::vector<Finding>& findings) {
    std::vector<Note> hints;
    std::set<std::string> lines;
    for (const Finding& finding : findings) {
        if (hints.empty() || hints.back().code != finding.code) {
            hints.push_back({NoteKind::hint, finding.code,
                             fmt::format("{} That is in case {}.", finding.text, traced.name)});
        } else if (const std::string line = located_text(platform, build, finding);
                   lines.insert(line).second) {
            hints.back().text += '\n' + line;
        }
    }
    return hints;
}

std::string resources_text(const CompiledKernel& kernel, const LaunchShape& launch) {
    const KernelNeeds& needs = kernel.needs;
    const auto threads = static_cast<int>(launch.block_size());
    const int warps = resident_blocks(needs, threads, launch.shared_bytes) * ((threads + 31) / 32);
    const int most_warps = multiprocessor_of(needs.architecture).threads / 32;
    return fmt::format(
        "On sm_{}, {} takes {} registers a thread, spills {} bytes, and has {} bytes of "
        "shared memory a block. With blocks of {} threads, a multiprocessor holds {} of "
        "its {} warps: an occupancy of {}%.",
        needs.architecture, plain_name(kernel.name), needs.registers, kernel.spilled_bytes,
        needs.shared_bytes + launch.shared_bytes, threads, warps, most_warps,
        100 * warps / most_warps);
}

} // namespace

void add_emulated_hints(const JudgeContext& context, const Module& module, const Case& traced,
                        const CallRecord& launches, Outcome& outcome) {
    const Case& timed = context.assignment.cases.timed.front();
    const std::vector<CompiledKernel>& kernels = module.build_for(timed).kernels;
    const auto kernel =
        std::ranges::find(kernels, text_of(launches.largest_kernel), &CompiledKernel::name);
    if (const double threads = launches.largest_launch.block_size();
        kernel != kernels.end() && threads >= 1 && threads <= 1024) {
        outcome.remarks.add(NoteKind::speed, "resources",
                            resources_text(*kernel, launches.largest_launch));
    }
    // The card's multiprocessors are not known here, so there is no hint of too few blocks.
    std::vector<Note> hints =
        access_hints(context.platform, module.build_for(traced), traced, outcome.slow_accesses);
    std::ranges::copy(gpu_hints(*context.assignment.task, module, {&timed, launches}, 0),
                      std::back_inserter(hints));
    for (const Note& hint : std::span(hints).first(std::min(hints.size(), most_hints))) {
        outcome.remarks.add(hint);
    }
}

} // namespace espgrade
