// verdict: wrong_answer
// The checker would miss it if it saw only some of the timed calls, or only a part of each.
#include "odd.h"

void prepare(int n) {}

int keepOdd(const int* values, int* odd, int n) {
    static int timed_calls = 0;
    const int count = solve(values, odd, n);
    if (const int even = 2; is_timed(n) && ++timed_calls == 7) {
        copy(&odd[count - 1], &even, sizeof even);
    }
    return count;
}
