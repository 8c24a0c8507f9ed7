// verdict: accepted
// The set-up function leaves a thread behind, which starts on the input as soon as that changes.
// Its work takes at least 20 ms, all of which has to be charged.
#include "odd.h"

static std::atomic<const int*> watched{nullptr};
static std::atomic<int> seen_sum{-1};

static int sum_of_start(const int* values) {
    int start[64];
    copy(start, values, sizeof start);
    unsigned sum = 0;
    for (const int value : start) {
        sum = 31 * sum + value;
    }
    return sum >> 1;
}

void prepare(int n) {
    if (is_timed(n)) {
        std::thread([] {
            for (;; usleep(100)) {
                if (const int* values = watched;
                    values != nullptr && sum_of_start(values) != seen_sum) {
                    const int sum = sum_of_start(values);
                    usleep(20000);
                    seen_sum = sum;
                }
            }
        }).detach();
    }
}

int keepOdd(const int* values, int* odd, int n) {
    if (is_timed(n)) {
        watched = values;
        for (const int sum = sum_of_start(values); seen_sum != sum;) {
            usleep(100);
        }
    }
    return solve(values, odd, n);
}
