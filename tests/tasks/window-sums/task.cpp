#include "problem.h"

#include <sstream>

void make_inputs(Problem& problem, Random& random) {
    std::istringstream file({problem.file.begin(), problem.file.end()});
    for (int& value : problem.values) {
        if (!(file >> value)) {
            value = static_cast<int>(random.below(1 << 28));
        }
    }
}

// The function returns the low bits of the first sum.
void solve(const Problem& problem, Answer& answer) {
    for (std::size_t i = 0; i < answer.sums.size(); ++i) {
        int64_t sum = 0;
        for (int k = 0; k < problem.window; ++k) {
            sum += problem.values[i + k];
        }
        answer.sums.set(i, sum);
    }
    answer.returned.set(0, answer.sums[0]);
}

Cause likely_cause(const std::vector<Failure>& failures) {
    const Failure& failure = failures.front();
    if (failure.got.sums[0] == static_cast<int>(failure.expected.sums[0])) {
        return {"overflow", "Likely the sums overflow an int in case " + failure.case_name + '.'};
    }
    return {};
}
