// The speeds of the lecture's steps on this machine.
#pragma once

#include "harness/compile/platform.hpp"
#include "harness/support/file_lock.hpp"

namespace espgrade {

struct StepSpeed {
    std::string name;
    std::string device;
    Case recipe;
    double gevals_per_second = 0;
    std::optional<double> share_of_peak; ///< On a GPU.
    std::optional<double> lecture_gevals_per_second;
    /// Measured on the grid that all steps share, and not on one of the further cases.
    bool is_headline = true;
};

/// Times the references that `platform`'s device runs, slowest first. Every map is checked at
/// sampled points.
std::vector<StepSpeed> time_reference_steps(const Platform& platform, const Course& course,
                                            const Notify& notify);

} // namespace espgrade
