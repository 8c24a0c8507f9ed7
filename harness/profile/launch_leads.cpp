// The leads in the host's code: the shape of its launches, its copies, and its idle time.
#include "harness/profile/bottleneck.hpp"
#include "harness/profile/leads.hpp"
#include "harness/support/parallel.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string occupancy_text(const KernelEvidence& kernel, const CompiledKernel& compiled,
                           KernelEvidence::Warps warps) {
    return fmt::format(
        "A block of the kernel {} has {:.0f} threads with {} registers each, and {} bytes of "
        "shared memory. So a multiprocessor holds only {} of its {} warps.",
        kernel.name, kernel.shape.block_size(), compiled.needs.registers,
        compiled.needs.shared_bytes + kernel.shape.shared_bytes, warps.resident, warps.most);
}

void add_shape_leads(const KernelEvidence& kernel, const SpeedEvidence& evidence,
                     std::vector<Lead>& leads) {
    const KernelLimit limit = limit_of(kernel, evidence);
    const double threads = kernel.shape.block_size();
    const auto add = [&](SlowCause cause, double wasted_share, std::string text) {
        leads.push_back({.cause = cause,
                         .gain = wasted_share * evidence.share_of(kernel),
                         .evidence = std::move(text),
                         .code_offset = kernel.launched_at});
    };
    if (limit.bottleneck == Bottleneck::parallelism) {
        add(SlowCause::few_blocks,
            1 - (leaves_multiprocessors_idle(kernel, evidence)
                     ? evidence.timed_blocks(kernel) / evidence.platform.backend->multiprocessors
                     : limit.busiest_load),
            fmt::format("This limits the kernel {}. {}", kernel.name, limit.text));
    }
    if (threads >= 1 && threads < 32) {
        add(SlowCause::small_blocks, 1 - threads / 32,
            fmt::format(
                "A block of the kernel {} has {}. The card always runs 32 together, so the rest of "
                "each warp is wasted.",
                kernel.name, counted(static_cast<std::size_t>(threads), "thread")));
    } else if (const double lanes = kernel.counters ? kernel.counters->active_lanes : 0;
               lanes > 0 && lanes < 12) {
        leads.push_back({SlowCause::idle_threads, (1 - lanes / 16) * evidence.share_of(kernel),
                         fmt::format("On average, only {:.1f} of a warp's 32 threads take part in "
                                     "an instruction of the kernel {}.",
                                     lanes, kernel.name),
                         kernel.costs.empty() ? Place() : kernel.costs.front().place});
    }
    if (const auto warps = kernel.warps(); warps && kernel.compiled && warps->share() <= 0.25 &&
                                           limit.bottleneck == Bottleneck::latency) {
        add(SlowCause::low_occupancy, 1 - limit.busiest_load,
            occupancy_text(kernel, *kernel.compiled, *warps));
    }
    const double all_threads = kernel.shape.block_count() * threads;
    const auto points = static_cast<double>(evidence.test_case.output_elements());
    if (task_suggests(SlowCause::one_point_a_thread, evidence) && all_threads >= points &&
        all_threads < 1.5 * points) {
        constexpr double usual_gain = 0.2;
        add(SlowCause::one_point_a_thread, usual_gain,
            fmt::format("The launch has {:.0f} threads for {:.0f} points. Every thread then loads "
                        "all the input, and repeats arithmetic that its neighbours also do.",
                        all_threads, points));
    }
}

/// Each buffer in the host's memory has to be copied, one way or both, and so has a returned value.
long needed_copies(const SpeedEvidence& evidence) {
    return 2 * std::ranges::count_if(evidence.test_case.buffers, [](const CaseBuffer& buffer) {
               return buffer.is_on_host() || buffer.is_return_value();
           });
}

std::string copies_text(const Timeline& timeline, double share) {
    const std::string copies =
        fmt::format(fmt::runtime(timeline.copies == 1 ? "{} copy takes {} of a call"
                                                      : "{} copies take {} of a call"),
                    timeline.copies, percent_text(share));
    return timeline.copied_bytes >= 1e6
               ? fmt::format("{}, for {} MB in all.", copies,
                             speed_text(timeline.copied_bytes / 1e6))
               : copies + ". Even a tiny copy makes the card and the host wait for each other.";
}

void add_counted_transfers(const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    constexpr double usual_gain = 0.15;
    const CallRecord& record = evidence.record;
    if (std::cmp_greater(record.host_copies, needed_copies(evidence))) {
        leads.push_back({SlowCause::allocation_or_copy, usual_gain,
                         fmt::format("Each call makes {} to or from the host. That is timed too.",
                                     counted(record.host_copies, "transfer"))});
    } else if (record.allocations > 0 && !evidence.has_free_allocations) {
        leads.push_back({SlowCause::allocation_or_copy, usual_gain,
                         fmt::format("Each call makes {}. That is timed too.",
                                     counted(record.allocations, "allocation"))});
    }
}

void add_measured_transfers(const Timeline& timeline, const SpeedEvidence& evidence,
                            std::vector<Lead>& leads) {
    for (const auto& [activity, calls] : timeline.host_calls) {
        const bool is_unavoidable =
            activity == Activity::copy
                ? needed_copies(evidence) > 0 && timeline.copies <= needed_copies(evidence)
                : evidence.has_free_allocations;
        const double share = timeline.total(activity) / evidence.charged_seconds();
        if (!is_unavoidable) {
            leads.push_back(
                {.cause = SlowCause::allocation_or_copy,
                 .gain = share,
                 .evidence = activity == Activity::copy
                                 ? copies_text(timeline, share)
                                 : fmt::format("Allocating and freeing memory take {} of a call.",
                                               percent_text(share)),
                 .place = share < least_gain ? Place() : evidence.place_of(calls.front())});
        }
    }
}

void add_idle_leads(const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    // A launch, and the wait for the last kernel, take a few microseconds whatever the code does.
    constexpr double launch_seconds = 5e-6;
    constexpr double shortest_kernel_seconds = 2e-6;
    constexpr double least_host_work = 100e-6;
    constexpr int many_launches = 20;
    const double idle = evidence.charged_idle_seconds();
    const double call = evidence.charged_seconds();
    const auto most_launched =
        std::ranges::max_element(evidence.kernels, {}, &KernelEvidence::launches);
    const int launches = most_launched != evidence.kernels.end() ? most_launched->launches : 0;
    if (launches >= many_launches && most_launched->has_brief_launches()) {
        const double own = most_launched->seconds.value_or(0);
        leads.push_back(
            {.cause = SlowCause::many_launches,
             .gain = (std::min(own, shortest_kernel_seconds * launches) + idle) / call,
             .evidence = fmt::format(
                 "The kernel {} is launched {} times, and runs for only {} each time. The "
                 "card stands idle for {} of a call.",
                 most_launched->name, launches, duration_text(own / launches),
                 percent_text(idle / call)),
             .code_offset = most_launched->launched_at});
    } else if (idle > least_host_work + 2 * launch_seconds * evidence.record.launches &&
               !evidence.platform.opencl) {
        leads.push_back(
            {SlowCause::host_work, idle / call,
             fmt::format("For {} of a call, the card has no kernel to run and nothing to copy.",
                         percent_text(idle / call))});
    }
}

void add_idle_cores(double busy_cores, std::vector<Lead>& leads) {
    if (const int cores = usable_cores(); cores >= 2 && busy_cores <= 0.55 * cores) {
        leads.push_back({SlowCause::idle_cores, 1 - busy_cores / cores,
                         fmt::format("A call kept {:.1f} of this machine's {} cores busy.",
                                     busy_cores, cores)});
    }
}

} // namespace

void add_launch_leads(const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    if (evidence.busy_cores) {
        return add_idle_cores(*evidence.busy_cores, leads);
    }
    for (const KernelEvidence& kernel : evidence.kernels) {
        if (!kernel.has_brief_launches()) {
            add_shape_leads(kernel, evidence, leads);
        }
    }
    if (evidence.timeline) {
        add_idle_leads(evidence, leads);
    }
    // OpenCL's timeline has only the kernels.
    if (evidence.timeline && !evidence.platform.opencl) {
        add_measured_transfers(*evidence.timeline, evidence, leads);
    } else {
        add_counted_transfers(evidence, leads);
    }
}

} // namespace espgrade
