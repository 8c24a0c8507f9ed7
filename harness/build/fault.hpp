#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/records/result.hpp"

namespace espgrade {

/// Why a submission is not accepted.
struct Fault {
    Verdict verdict = Verdict::runtime_error;
    std::string message;
    Feedback feedback{};
    bool compiler_ran_out_of_time = false;
};

/// "the memory limit of 4096 MiB". For every limit but time, which depends on the step.
std::string describe_limit(Limit limit, const ResourceLimits& limits);

std::string describe_managed_limit(const Limits& limits);

} // namespace espgrade
