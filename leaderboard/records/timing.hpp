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
    /// as a share of the speed. Processes with fewer calls count for less.
    double uncertainty = 0;
};

/// The evaluations of all cases over the sum of their mean times, with outliers clipped. `timing`
/// is not empty.
Speed speed_of(const Timing& timing);

/// How well the calls so far pin a speed down.
struct Scatter {
    double standard_error = 0; ///< As a share of the speed. A case with one call adds nothing.
    int calls = 0;             ///< Of the case that has the fewest.
    double seconds = 0;        ///< For one call of every case.
};

/// `timing` is not empty.
Scatter scatter_of(const Timing& timing);

/// `values` is not empty.
double median(std::vector<double> values);

} // namespace espgrade
