#include "problem.h"

void make_inputs(Problem& problem, Random& random) {
    for (int& change : problem.changes) {
        change = static_cast<int>(random.below(100));
    }
}

// A sum that does not fit an int wraps around when it is set.
void solve(const Problem& problem, Answer& answer) {
    std::vector<long long> balances(problem.clients);
    std::size_t i = 0;
    for (int period = 0; period < problem.periods; ++period) {
        long long total = 0;
        for (long long& balance : balances) {
            balance += problem.changes[i];
            answer.account.set(i++, balance);
            total += balance;
        }
        answer.sum.set(period, total);
    }
}
