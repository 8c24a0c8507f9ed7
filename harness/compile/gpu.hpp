// The card that code runs on, as its driver and NVIDIA's management library (NVML) describe it.
#pragma once

#include "harness/course/assignment.hpp"

namespace espgrade {

constexpr const char* cuda_driver = "libcuda.so.1";

struct Gpu {
    std::string name;
    std::string uuid;
    int multiprocessors = 0;
    /// The card's memory, or the course's `card_mib` if that is less. 0 if neither is known.
    std::size_t memory_bytes = 0;
    bool is_exclusive = false; ///< It is set to have only one program at a time.

    // Only CUDA's driver tells the rest.
    int architecture = 0;      ///< 90 for sm_90.
    std::string driver_cuda{}; ///< The newest CUDA that the driver runs: "12.4".
    fs::path driver_library{};
    bool has_watchdog = false;           ///< It drives a display, so the driver ends long kernels.
    std::vector<std::string> siblings{}; ///< The UUIDs of all cards of this model, its own too.

    /// How many submissions may be checked on the card at once.
    [[nodiscard]] int most_checks_at_once() const;
    /// Applies the course's `card_mib`.
    void limit_memory(const TimingPlan& plan);
};

/// Reads what `worker describe` has printed.
Gpu described_gpu(std::string_view description);

/// What NVML says of a card. espgrade only ever reads it.
struct CardState {
    unsigned programs = 0;
    /// The hardware has cut its clock, for heat or for the power supply's sake.
    bool is_throttled = false;
    bool is_exclusive = false;
};

/// Empty where the library is missing or does not know the card.
std::optional<CardState> card_state(const Gpu& gpu);
/// Backend::disturbance, as far as NVML knows the card.
std::string disturbance_on(const Gpu& gpu, const TimingPlan& plan, unsigned own_programs);

} // namespace espgrade
