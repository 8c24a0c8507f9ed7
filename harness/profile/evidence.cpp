#include "harness/profile/evidence.hpp"

#include "harness/support/tokens.hpp"

#include <ranges>

namespace espgrade {
namespace {

double busy_seconds(const Timeline& timeline, bool has_free_allocations) {
    return timeline.total(Activity::kernel) + timeline.total(Activity::copy) +
           (has_free_allocations ? 0 : timeline.total(Activity::allocation));
}

} // namespace

std::optional<KernelEvidence::Warps> KernelEvidence::warps() const {
    if (!compiled || shape.block_size() < 1 || shape.block_size() > 1024) {
        return std::nullopt;
    }
    const auto threads = static_cast<int>(shape.block_size());
    return Warps{resident_blocks(compiled->needs, threads, shape.shared_bytes) *
                     ((threads + 31) / 32),
                 multiprocessor_of(compiled->needs.architecture).threads / 32};
}

const Waste* SpeedEvidence::waste(SlowCause cause) const {
    const auto found = std::ranges::find(wastes, cause, &Waste::cause);
    return found != wastes.end() ? &*found : nullptr;
}

double SpeedEvidence::charged_idle_seconds() const {
    if (!timeline) {
        return 0;
    }
    const double idle = timeline->total(Activity::idle);
    return timed_seconds
               ? std::clamp(*timed_seconds - busy_seconds(*timeline, has_free_allocations), 0.0,
                            idle)
               : idle;
}

double SpeedEvidence::memory_bytes() const {
    double bytes = 0;
    for (const KernelEvidence& kernel : kernels) {
        // One launch was counted, and it stands for all.
        if (kernel.counters && kernel.seconds) {
            bytes += kernel.counters->memory_bytes *
                     (kernel.launches == 1 ? 1 : *kernel.seconds / kernel.counters->seconds);
        }
    }
    return bytes;
}

double SpeedEvidence::charged_seconds() const {
    constexpr double least_seconds = 1e-9; // Shares are taken of it.
    return timeline
               ? std::max(busy_seconds(*timeline, has_free_allocations) + charged_idle_seconds(),
                          least_seconds)
               : 0;
}

double SpeedEvidence::share_of(const KernelEvidence& kernel) const {
    if (!kernel.seconds || charged_seconds() <= 0) {
        return &kernel == kernels.data() ? 1 : 0;
    }
    return std::min(*kernel.seconds / charged_seconds(), 1.0);
}

Place SpeedEvidence::place_of(const HostCalls& calls) const {
    if (Place place = place_named(line_at(calls.code_offset))) {
        return place;
    }
    // A call that ends the student's function is compiled as a jump, which leaves no trace of its
    // line.
    const std::vector<TokenAtLine> tokens = tokens_with_lines(sources.front().text);
    for (const auto& [token, line] : tokens | std::views::reverse) {
        if (token.text == calls.function) {
            return {build.source_name, line};
        }
    }
    return {};
}

std::string SpeedEvidence::name_in_places(const SourceFile& file) const {
    return &file == sources.data() ? build.source_name : fs::path(file.name).filename().string();
}

} // namespace espgrade
