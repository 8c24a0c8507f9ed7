// All that is known about a solution's speed. A plain check fills in what it has seen anyway, and
// a profile measures the rest. The advice follows from this alone.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/profile/causes.hpp"
#include "harness/profile/counters.hpp"
#include "harness/profile/instructions.hpp"
#include "harness/profile/timeline.hpp"

namespace espgrade {

/// The part of a kernel's time that goes to one cause at one line.
struct LineCost {
    Place place;
    SlowCause cause = SlowCause::arithmetic;
    double share = 0;
};

struct KernelEvidence {
    std::string symbol; ///< Mangled. It may be cut short, or be empty.
    std::string name;
    int launches = 1;
    LaunchShape shape{};             ///< Of its longest launch, or else of its largest.
    std::uint64_t launched_at = 0;   ///< An offset in the module, or 0.
    std::optional<double> seconds{}; ///< Of all its launches.
    std::optional<CompiledKernel> compiled{};
    std::optional<Counters> counters{};
    Instructions ptx{};
    Instructions machine_code{};
    std::vector<LineCost> costs{}; ///< The largest first. Empty without counters.

    /// Such launches are mostly their own start and end, so neither their shape nor their samples
    /// say much.
    [[nodiscard]] bool has_brief_launches() const { return seconds && *seconds < 10e-6 * launches; }

    /// How many of its warps fit a multiprocessor, and how many of any kernel would.
    struct Warps {
        int resident = 0;
        int most = 0;
        [[nodiscard]] double share() const { return 1.0 * resident / most; }
    };
    /// Empty unless nvcc has counted its registers.
    [[nodiscard]] std::optional<Warps> warps() const;
};

/// What is wrong at one line, in words that follow "kernel.cu:12: ".
struct LineFinding {
    Place place;
    std::string text;
};

/// One kind of waste that the emulator or the compiler has found.
struct Waste {
    SlowCause cause;
    std::string summary;
    std::vector<LineFinding> lines{}; ///< The worst first.
};

struct SpeedEvidence {
    const Platform& platform;
    const Sources& sources;
    const Module& build; ///< For the case below.
    Case test_case;
    /// Gives "kernel.cu:12" for an offset in the build's host code, as source_line() does.
    std::function<std::string(std::uint64_t)> line_at;

    CallRecord record{};
    bool has_free_allocations = false; ///< They are not timed. See run/worker/habits.hpp.
    /// A smaller case has stood in for the timed one, whose launches have so many times the blocks.
    double block_scale = 1;
    std::optional<double> timed_seconds{}; ///< Of one call, if this very case was timed.
    std::optional<double> busy_cores{};    ///< On the CPU track.
    std::optional<Timeline> timeline{};
    std::vector<KernelEvidence> kernels{}; ///< The costliest first.
    std::vector<Waste> wastes{};           ///< The worst first.
    bool were_accesses_traced = false; ///< If so, an access that is not among the wastes is sound.
    Words remarks{};                   ///< What could not be measured, and why.

    /// Null if there is none of that kind.
    [[nodiscard]] const Waste* waste(SlowCause cause) const;

    /// The part of the timeline's idle time that the timing has too. Recording lengthens the gaps,
    /// and
    /// timed calls follow each other so closely that a launch does not wait for the host.
    [[nodiscard]] double charged_idle_seconds() const;

    /// What the counted kernels read and write in the card's memory during a call.
    [[nodiscard]] double memory_bytes() const;

    /// The time of a call, without what the timing does not charge. 0 without a timeline.
    [[nodiscard]] double charged_seconds() const;

    /// The kernel's share of a call. Without a timeline, the first kernel counts as all of it.
    [[nodiscard]] double share_of(const KernelEvidence& kernel) const;

    /// What a Place calls one of the sources.
    [[nodiscard]] std::string name_in_places(const SourceFile& file) const;

    [[nodiscard]] Place place_of(const HostCalls& calls) const;

    [[nodiscard]] double timed_blocks(const KernelEvidence& kernel) const {
        return kernel.shape.block_count() * block_scale;
    }
};

} // namespace espgrade
