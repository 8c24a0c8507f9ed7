// The ways to speed that the evidence shows. advice.cpp chooses among them.
#pragma once

#include "harness/profile/evidence.hpp"

namespace espgrade {

/// A lead with a smaller gain is not worth a student's time.
constexpr double least_gain = 0.12;

struct Lead {
    SlowCause cause;
    /// The share of a call that mending it could save at best. It only puts the leads in order, so
    /// where nothing has measured it, it is what such a cause usually costs.
    double gain = 0;
    std::string evidence;
    Place place{};
    std::uint64_t code_offset = 0; ///< Gives the place, if that is in the host's code.
    std::vector<LineFinding> details{};
};

/// What is slow inside the kernels. In code_leads.cpp.
void add_code_leads(const SpeedEvidence& evidence, std::vector<Lead>& leads);

/// What is slow about the launches, and between them. In launch_leads.cpp.
void add_launch_leads(const SpeedEvidence& evidence, std::vector<Lead>& leads);

/// Whether the task's `hints` name this cause.
inline bool task_suggests(SlowCause cause, const SpeedEvidence& evidence) {
    return std::ranges::count(evidence.platform.task->hints, name_of(cause)) > 0;
}

} // namespace espgrade
