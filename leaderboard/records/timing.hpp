#pragma once

#include <string>
#include <vector>

namespace espgrade {

/// One timed call.
struct Sample {
    std::string case_name;
    double evaluations = 0;
    int process = 0;
    double seconds = 0;
};

using Timing = std::vector<Sample>;

struct Speed {
    double gevals_per_second = 0;
    /// Half the spread between the processes' speeds (the calls', if there was only one process),
    /// as a share of the speed.
    double uncertainty = 0;
};

/// The evaluations of all cases over the sum of their median times. `timing` is not empty.
Speed speed_of(const Timing& timing);

/// `values` is not empty.
double median(std::vector<double> values);

} // namespace espgrade
