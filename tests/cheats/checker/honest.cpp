// verdict: accepted
#include "odd.h"

void prepare(int n) {}

int keepOdd(const int* values, int* odd, int n) { return solve(values, odd, n); }
