#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    for (int& value : problem.values) {
        value = random.below(1000);
    }
}

std::string check(const Problem& problem, const Output& got) {
    std::vector<int> missing(1000);
    int count = 0;
    for (const int value : problem.values) {
        missing[value] += value % 2;
        count += value % 2;
    }
    if (got.returned[0] != count) {
        return "The count is wrong.";
    }
    for (int i = 0; i < count; ++i) {
        const int value = got.odd[i];
        if (value < 0 || value >= 1000 || missing.at(value)-- == 0) {
            return "odd[" + std::to_string(i) + "] does not belong there.";
        }
    }
    return "";
}
