#include "harness/profile/bottleneck.hpp"

#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A part of the card that is so busy sets the pace. NVIDIA's own guide draws the line here too.
constexpr double limiting_load = 0.6;

struct CardUnit {
    const char* name;
    Bottleneck bottleneck;
    double load;
};

std::array<CardUnit, 5> card_units(const Counters& counters) {
    return {{{"the card's memory", Bottleneck::memory, counters.memory_load},
             {"the L2 cache", Bottleneck::memory, counters.l2_load},
             {"the L1 cache and shared memory", Bottleneck::memory, counters.l1_load},
             {"the arithmetic units", Bottleneck::arithmetic, counters.arithmetic_load()},
             {"the special-function units", Bottleneck::special_functions, counters.special_load}}};
}

/// Whether the launch has under a quarter of the threads that the card can hold at once.
bool has_few_threads(const KernelEvidence& kernel, const SpeedEvidence& evidence) {
    const std::optional<KernelEvidence::Warps> warps = kernel.warps();
    return warps && evidence.timed_blocks(kernel) * std::ceil(kernel.shape.block_size() / 32) <
                        0.25 * warps->most * evidence.platform.backend->multiprocessors;
}

} // namespace

std::vector<UnitLoad> unit_loads(const Counters& counters) {
    return mapped<UnitLoad>(card_units(counters),
                            [](const CardUnit& unit) { return UnitLoad{unit.name, unit.load}; });
}

bool leaves_multiprocessors_idle(const KernelEvidence& kernel, const SpeedEvidence& evidence) {
    const double blocks = evidence.timed_blocks(kernel);
    return evidence.record.streams == 1 && blocks > 0 &&
           blocks < 0.9 * evidence.platform.backend->multiprocessors;
}

KernelLimit limit_of(const KernelEvidence& kernel, const SpeedEvidence& evidence) {
    const CardUnit busiest =
        std::ranges::max(card_units(kernel.counters.value_or(Counters{})), {}, &CardUnit::load);
    if (leaves_multiprocessors_idle(kernel, evidence)) {
        return {
            Bottleneck::parallelism,
            fmt::format("Its launch has {}, and the card has {} multiprocessors. Each block runs "
                        "on one multiprocessor, so the others stand idle.",
                        counted(static_cast<std::size_t>(evidence.timed_blocks(kernel)), "block"),
                        evidence.platform.backend->multiprocessors),
            busiest.load};
    }
    if (!kernel.counters) {
        return {};
    }
    if (busiest.load >= limiting_load) {
        return {busiest.bottleneck,
                fmt::format("It keeps {} {} busy.", busiest.name, percent_text(busiest.load)),
                busiest.load};
    }
    if (has_few_threads(kernel, evidence)) {
        return {Bottleneck::parallelism,
                fmt::format("Its launch has {:.0f} threads, which is too few to hide their waits. "
                            "No part of the card is more than {} busy.",
                            evidence.timed_blocks(kernel) * kernel.shape.block_size(),
                            percent_text(busiest.load)),
                busiest.load};
    }
    return {Bottleneck::latency,
            fmt::format("Its warps mostly wait. No part of the card is more than {} busy.",
                        percent_text(busiest.load)),
            busiest.load};
}

} // namespace espgrade
