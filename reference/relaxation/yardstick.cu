// One pass through memory a sweep, between the grid and a buffer that is kept from call to call. A
// thread takes a short column, whose cells are each other's neighbours. Grades are shares of this
// speed, so a release never changes it.
namespace {

constexpr int threads = 128;
constexpr int rows = 4;

__global__ void __launch_bounds__(threads)
    sweep(const double* __restrict__ from, double* __restrict__ to,
          const bool* __restrict__ changing, int n) {
    const int x = blockIdx.x * threads + threadIdx.x;
    const int top = blockIdx.y * rows;
    if (x >= n) {
        return;
    }
    // Every load is made whatever the marks say, so that none has to wait for another.
    const auto index = [&](int row, int column) {
        return static_cast<size_t>(min(max(row, 0), n - 1)) * n + min(max(column, 0), n - 1);
    };
    double own[rows + 2];
    double beside[rows];
    bool changes[rows];
#pragma unroll
    for (int k = 0; k < rows + 2; ++k) {
        own[k] = from[index(top + k - 1, x)];
    }
#pragma unroll
    for (int k = 0; k < rows; ++k) {
        beside[k] = from[index(top + k, x - 1)] + from[index(top + k, x + 1)];
        changes[k] = changing[index(top + k, x)];
    }
#pragma unroll
    for (int k = 0; k < rows; ++k) {
        const int y = top + k;
        const bool is_inside = x > 0 && x < n - 1 && y > 0 && y < n - 1;
        if (y < n) {
            to[index(y, x)] =
                is_inside && changes[k] ? 0.25 * (own[k] + own[k + 2] + beside[k]) : own[k + 1];
        }
    }
}

} // namespace

void relax(double* grid, const bool* changing, int n, int sweeps) {
    static double* other = nullptr;
    static size_t other_bytes = 0;
    const size_t bytes = sizeof(double) * n * n;
    if (bytes > other_bytes) {
        cudaFree(other);
        cudaMalloc(&other, other_bytes = bytes);
    }
    const dim3 blocks((n + threads - 1) / threads, (n + rows - 1) / rows);
    for (int done = 0; done < sweeps; ++done) {
        const bool is_even = done % 2 == 0;
        sweep<<<blocks, threads>>>(is_even ? grid : other, is_even ? other : grid, changing, n);
    }
    if (sweeps % 2 == 1) {
        cudaMemcpyAsync(grid, other, bytes, cudaMemcpyDeviceToDevice);
    }
}
