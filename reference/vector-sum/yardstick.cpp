// Memory sets the pace, so all that helps is every core's share of it. Grades are shares of this
// speed, so a release never changes it.

// NOLINTNEXTLINE(readability-identifier-naming): the interface's name.
void vectorSum(const float* a, const float* b, float* c, int n) {
#pragma omp parallel for simd if (parallel : n > 20000)
    for (int i = 0; i < n; ++i) {
        c[i] = a[i] + b[i];
    }
}
