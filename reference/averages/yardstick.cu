// One pass over the table adds up rows and columns together, into integers that are kept from call
// to call. A second kernel divides them, and leaves them zero. Grades are shares of this speed, so
// a release never changes it.
namespace {

constexpr int threads = 256;
constexpr int loads = 8;

/// `lanes` threads lie along a row, each with four columns and `loads` rows.
template <int lanes>
__global__ void __launch_bounds__(threads)
    add_up(const int* __restrict__ results, int* __restrict__ sums, int students, int questions) {
    __shared__ int columns[4 * lanes];
    const int across = questions / (4 * lanes);
    const int left = blockIdx.x % across * 4 * lanes;
    const int lane = threadIdx.x % lanes;
    const int top = (blockIdx.x / across * (threads / lanes) + threadIdx.x / lanes) * loads;
    int4 entries[loads] = {};
    if (top < students) {
#pragma unroll
        for (int k = 0; k < loads; ++k) {
            entries[k] = __ldcs(reinterpret_cast<const int4*>(
                                    results + static_cast<size_t>(top + k) * questions + left) +
                                lane);
        }
    }
    if (threadIdx.x < 4 * lanes) {
        columns[threadIdx.x] = 0;
    }
    __syncthreads();

    int4 down{};
    int own_row = 0;
#pragma unroll
    for (int k = 0; k < loads; k += 2) {
        const int4 a = entries[k];
        const int4 b = entries[k + 1];
        down = make_int4(down.x + a.x + b.x, down.y + a.y + b.y, down.z + a.z + b.z,
                         down.w + a.w + b.w);
        // A row's part is under 2¹⁶, so two rows share each shuffle.
        int pair = a.x + a.y + a.z + a.w + ((b.x + b.y + b.z + b.w) << 16);
#pragma unroll
        for (int step = 1; step < lanes; step *= 2) {
            pair += __shfl_xor_sync(~0U, pair, step);
        }
        own_row = lane == k ? pair & 0xffff : lane == k + 1 ? pair >> 16 : own_row;
    }
    if (lane < loads && top < students) {
        atomicAdd(&sums[top + lane], own_row);
    }
    atomicAdd(&columns[lane], down.x);
    atomicAdd(&columns[lanes + lane], down.y);
    atomicAdd(&columns[2 * lanes + lane], down.z);
    atomicAdd(&columns[3 * lanes + lane], down.w);
    __syncthreads();
    if (threadIdx.x < 4 * lanes) {
        atomicAdd(&sums[students + left + threadIdx.x],
                  columns[threadIdx.x % 4 * lanes + threadIdx.x / 4]);
    }
}

__global__ void divide(int* sums, float* avg_stud, float* avg_que, int students, int questions) {
    const int i = blockIdx.x * threads + threadIdx.x;
    if (i < students + questions) {
        const auto sum = static_cast<float>(sums[i]);
        sums[i] = 0;
        *(i < students ? avg_stud + i : avg_que + (i - students)) =
            sum / (i < students ? questions : students);
    }
}

template <int lanes> void launch(const int* results, int* sums, int students, int questions) {
    constexpr int rows = threads / lanes * loads;
    add_up<lanes><<<questions / (4 * lanes) * ((students + rows - 1) / rows), threads>>>(
        results, sums, students, questions);
}

} // namespace

void solveGPU(const int* results, float* avg_stud, float* avg_que, const int students,
              const int questions) {
    static int* sums = nullptr;
    static int capacity = 0;
    if (students + questions > capacity) {
        capacity = students + questions;
        cudaFree(sums);
        cudaMalloc(&sums, capacity * sizeof(int));
        cudaMemset(sums, 0, capacity * sizeof(int));
    }
    (questions % 128 == 0 ? launch<32> : launch<8>)(results, sums, students, questions);
    divide<<<(students + questions + threads - 1) / threads, threads>>>(sums, avg_stud, avg_que,
                                                                        students, questions);
}
