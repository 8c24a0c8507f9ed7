// The leads inside a kernel: measured at its lines, or else read from its code.
#include "harness/profile/leads.hpp"
#include "harness/profile/line_costs.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::string spills_text(const KernelEvidence& kernel) {
    return kernel.compiled && kernel.compiled->spilled_bytes > 0
               ? fmt::format("The kernel runs out of registers: ptxas reports {} bytes of spills "
                             "to local memory.",
                             kernel.compiled->spilled_bytes)
               : "";
}

// With counters.

/// The kernel's time for one cause, at the line where it is largest.
LineCost whole_cost(SlowCause cause, const KernelEvidence& kernel) {
    LineCost whole{.cause = cause};
    for (const LineCost& cost : kernel.costs) {
        if (cost.cause == cause) {
            whole.place = whole.place ? whole.place : cost.place;
            whole.share += cost.share;
        }
    }
    return whole;
}

Lead measured_lead(const LineCost& cost, const KernelEvidence& kernel,
                   const SpeedEvidence& evidence) {
    // The warps that wait at a barrier wait for work that has to be done anyway.
    const double avoidable = cost.cause == SlowCause::barrier ? 0.6 : 1;
    Lead lead{cost.cause, avoidable * evidence.share_of(kernel) * cost.share,
              fmt::format("The kernel {} spends {} of its time on that.", kernel.name,
                          percent_text(cost.share)),
              cost.place};
    if (const Waste* waste = evidence.waste(cost.cause)) {
        lead.details = waste->lines;
    }
    if (const std::string spills = spills_text(kernel);
        cost.cause == SlowCause::local_memory && !spills.empty()) {
        lead.evidence += ' ' + spills;
    }
    return lead;
}

/// Sound loads that keep a cache busy, while the memory behind it idles, read the same data again.
void add_repeated_loads(const KernelEvidence& kernel, const Counters& counters,
                        const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    const LineCost loads = whole_cost(SlowCause::global_memory, kernel);
    const double cache_load = std::max(counters.l1_load, counters.l2_load);
    if (evidence.were_accesses_traced && loads.share >= 0.3 && cache_load >= 0.45 &&
        cache_load > 2 * counters.memory_load) {
        leads.push_back(
            {SlowCause::repeated_loads, evidence.share_of(kernel) * loads.share,
             fmt::format(
                 "The kernel {} spends {} of its time on accesses to global memory. They keep a "
                 "cache {} busy "
                 "and the card's memory only {}, so most of the data has been loaded before.",
                 kernel.name, percent_text(loads.share), percent_text(cache_load),
                 percent_text(counters.memory_load)),
             loads.place});
    }
}

void add_measured_leads(const KernelEvidence& kernel, const Counters& counters,
                        const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    if (kernel.has_brief_launches() && evidence.wastes.empty()) {
        return;
    }
    for (const SlowCause cause :
         {SlowCause::uncoalesced, SlowCause::bank_conflicts, SlowCause::contended_atomics,
          SlowCause::atomics, SlowCause::pow_in_loop, SlowCause::double_precision,
          SlowCause::local_memory, SlowCause::division, SlowCause::barrier}) {
        leads.push_back(measured_lead(whole_cost(cause, kernel), kernel, evidence));
    }
    add_repeated_loads(kernel, counters, evidence, leads);
}

/// Kernels that are limited by memory can only gain from moving less.
void add_needless_traffic(const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    const KernelEvidence& kernel = evidence.kernels.front();
    const double needed = evidence.test_case.traffic();
    const double moved = evidence.memory_bytes();
    if (!evidence.platform.task->traffic.empty() && moved > 1.6 * needed &&
        evidence.were_accesses_traced && evidence.waste(SlowCause::uncoalesced) == nullptr &&
        kernel.counters && kernel.counters->memory_load >= 0.5) {
        leads.push_back({SlowCause::repeated_loads,
                         evidence.share_of(kernel) * (1 - needed / moved),
                         fmt::format("The kernels move {} MB to or from the card's memory, and the "
                                     "task needs only {} MB.",
                                     speed_text(moved / 1e6), speed_text(needed / 1e6))});
    }
}

// Without counters.

/// What each cause usually costs, as Lead::gain.
constexpr double usual_gain_of_waste = 0.6;
constexpr double usual_gain_of_scalar_loops = 0.3;
constexpr std::array<std::pair<SlowCause, double>, 5> usual_gains{
    {{SlowCause::atomics, 0.5},
     {SlowCause::pow_in_loop, 0.45},
     {SlowCause::double_precision, 0.4},
     {SlowCause::local_memory, 0.35},
     {SlowCause::division, 0.3}}};

void add_leads_from_ptx(const KernelEvidence& kernel, const SpeedEvidence& evidence,
                        std::vector<Lead>& leads) {
    const Instructions loop = hot_loop(kernel.ptx);
    const std::set<Place> powers = lines_with_powers(evidence);
    std::map<SlowCause, std::map<Place, std::size_t>> counts;
    for (const Instruction& instruction : loop) {
        // Nearly every kernel divides integers to find its place, and that alone says nothing.
        if (const std::optional<SlowCause> cause = cause_of_ptx(instruction, powers);
            cause && (cause != SlowCause::division || contains(instruction.opcode(), ".f"))) {
            ++counts[*cause][instruction.place];
        }
    }
    // A power has divisions of its own.
    if (counts.contains(SlowCause::pow_in_loop)) {
        counts.erase(SlowCause::division);
    }
    for (const auto& [cause, gain] : usual_gains) {
        Lead lead{cause, gain * evidence.share_of(kernel),
                  cause == SlowCause::local_memory ? spills_text(kernel) : ""};
        if (counts.contains(cause)) {
            const auto& [place, count] = *std::ranges::max_element(
                counts[cause], {}, [](const auto& line) { return line.second; });
            lead.place = place;
            lead.evidence += fmt::format(
                "{}That shows in {} of the {} PTX instructions of the inner loop of the kernel {}.",
                lead.evidence.empty() ? "" : " ", count, loop.size(), kernel.name);
        }
        if (!lead.evidence.empty() &&
            (cause == SlowCause::local_memory || task_suggests(cause, evidence))) {
            leads.push_back(std::move(lead));
        }
    }
}

} // namespace

void add_code_leads(const SpeedEvidence& evidence, std::vector<Lead>& leads) {
    for (const KernelEvidence& kernel : evidence.kernels) {
        if (kernel.counters && !kernel.costs.empty()) {
            add_measured_leads(kernel, *kernel.counters, evidence, leads);
        } else {
            add_leads_from_ptx(kernel, evidence, leads);
        }
    }
    if (!evidence.kernels.empty() && !evidence.kernels.front().costs.empty()) {
        add_needless_traffic(evidence, leads);
    } else {
        const double in_kernels = evidence.timeline ? evidence.timeline->total(Activity::kernel) /
                                                          evidence.charged_seconds()
                                                    : 1;
        for (const Waste& waste : evidence.wastes) {
            leads.push_back(
                {.cause = waste.cause,
                 .gain = (waste.cause == SlowCause::not_vectorised ? usual_gain_of_scalar_loops
                                                                   : usual_gain_of_waste) *
                         in_kernels,
                 .evidence = waste.summary,
                 .place = waste.lines.empty() ? Place() : waste.lines.front().place,
                 .details = waste.lines});
        }
    }
}

} // namespace espgrade
