// One pass through memory a sweep, by the method of yardstick.cu. Grades are shares of this speed,
// so a release never changes it.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define ROWS 4

static size_t nearest_cell(int row, int column, int n) {
    return (size_t)clamp(row, 0, n - 1) * n + clamp(column, 0, n - 1);
}

kernel void sweep(global const double* restrict from, global double* restrict to,
                  global const uchar* restrict changing, int n) {
    const int x = get_global_id(0);
    const int top = get_global_id(1) * ROWS;
    if (x >= n) {
        return;
    }
    // Every load is made whatever the marks say, so that none has to wait for another.
    double own[ROWS + 2];
    double beside[ROWS];
    uchar changes[ROWS];
#pragma unroll
    for (int k = 0; k < ROWS + 2; ++k) {
        own[k] = from[nearest_cell(top + k - 1, x, n)];
    }
#pragma unroll
    for (int k = 0; k < ROWS; ++k) {
        beside[k] = from[nearest_cell(top + k, x - 1, n)] + from[nearest_cell(top + k, x + 1, n)];
        changes[k] = changing[nearest_cell(top + k, x, n)];
    }
#pragma unroll
    for (int k = 0; k < ROWS; ++k) {
        const int y = top + k;
        const bool is_inside = x > 0 && x < n - 1 && y > 0 && y < n - 1;
        if (y < n) {
            to[(size_t)y * n + x] =
                is_inside && changes[k] ? 0.25 * (own[k] + own[k + 2] + beside[k]) : own[k + 1];
        }
    }
}
