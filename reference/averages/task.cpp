#include "problem.h"

// Students differ in talent and questions in hardness, so that no two averages are alike.
void make_inputs(Problem& problem, Random& random) {
    std::vector<int> hardness(problem.questions);
    for (int& value : hardness) {
        value = static_cast<int>(random.below(20));
    }
    int* entry = problem.results.begin();
    for (int student = 0; student < problem.students; ++student) {
        const auto talent = static_cast<int>(random.below(20));
        for (const int hard : hardness) {
            const auto luck = static_cast<int>(random.below(100));
            *entry++ = std::min(std::max(luck - hard, 0) + talent, 100);
        }
    }
}

void solve(const Problem& problem, Answer& answer) {
    std::vector<double> columns(problem.questions);
    // Converting the sum, a reciprocal and a product each err by up to 2⁻²⁴ of the mean, and CUDA's
    // fast division by up to four times that. A sum that is off by 1 still fails up to 20,000
    // entries.
    constexpr double share = 0x1p-21;
    const int* entry = problem.results.begin();
    for (int student = 0; student < problem.students; ++student) {
        long long row = 0;
        for (double& column : columns) {
            row += *entry;
            column += *entry++;
        }
        const double mean = static_cast<double>(row) / problem.questions;
        answer.avg_stud.set(student, mean, share * mean);
    }
    for (int question = 0; question < problem.questions; ++question) {
        const double mean = columns[question] / problem.students;
        answer.avg_que.set(question, mean, share * mean);
    }
}
