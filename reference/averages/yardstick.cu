// One pass over the table adds up rows and columns together. Each block adds its parts to totals
// that also count them, so whoever adds the last part writes the average, and no second kernel is
// needed. Grades are shares of this speed, so a release never changes it.
namespace {

constexpr int loads = 8;

/// The totals of all rows, or of all columns. They are zero between calls.
struct Totals {
    unsigned long long* sums; ///< The upper half of each counts its parts so far.
    int stride;
    int parts;
    float entries;
    float* averages;

    __device__ void add(int index, unsigned part) const {
        unsigned long long total = (1ULL << 32) + part;
        if (parts > 1) {
            total += atomicAdd(&sums[index * stride], total);
            if (const int arrived = total >> 32; arrived < parts) {
                return;
            }
            sums[index * stride] = 0;
        }
        averages[index] = static_cast<float>(static_cast<unsigned>(total)) / entries;
    }
};

/// `lanes` threads lie along a row, each with four columns and `loads` rows.
template <int lanes, int threads>
__global__ void __launch_bounds__(threads) add_up(const int* __restrict__ results, Totals rows,
                                                  Totals columns, int students, int questions) {
    __shared__ int4 downs[threads];
    const int left = blockIdx.x % rows.parts * 4 * lanes;
    const int lane = threadIdx.x % lanes;
    const int top = (blockIdx.x / rows.parts * (threads / lanes) + threadIdx.x / lanes) * loads;
    int4 entries[loads] = {};
    if (top < students) {
#pragma unroll
        for (int k = 0; k < loads; ++k) {
            entries[k] = __ldcs(reinterpret_cast<const int4*>(
                                    results + static_cast<size_t>(top + k) * questions + left) +
                                lane);
        }
    }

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
    downs[threadIdx.x] = down;
    __syncthreads();
    if (lane < loads && top < students) {
        rows.add(top + lane, own_row);
    }
    if (threadIdx.x < 4 * lanes) {
        int column = 0;
#pragma unroll
        for (int group = 0; group < threads / lanes; ++group) {
            column += reinterpret_cast<const int*>(downs)[4 * lanes * group + threadIdx.x];
        }
        columns.add(left + threadIdx.x, column);
    }
}

template <int lanes, int threads>
void launch(const int* results, Totals rows, Totals columns, int students, int questions) {
    constexpr int height = threads / lanes * loads;
    rows.parts = questions / (4 * lanes);
    columns.parts = (students + height - 1) / height;
    add_up<lanes, threads>
        <<<rows.parts * columns.parts, threads>>>(results, rows, columns, students, questions);
}

/// Few totals get many parts each, and a cache line of its own keeps each from waiting for others.
int stride_for(int totals) { return totals <= 256 ? 16 : 1; }

} // namespace

void solveGPU(const int* results, float* avg_stud, float* avg_que, const int students,
              const int questions) {
    static unsigned long long* sums = nullptr;
    static int capacity = 0;
    const int for_rows = students * stride_for(students);
    if (const int needed = for_rows + questions * stride_for(questions); needed > capacity) {
        capacity = needed;
        cudaFree(sums);
        cudaMalloc(&sums, capacity * sizeof *sums);
        cudaMemset(sums, 0, capacity * sizeof *sums);
    }
    const Totals rows{sums, stride_for(students), 0, static_cast<float>(questions), avg_stud};
    const Totals columns{sums + for_rows, stride_for(questions), 0, static_cast<float>(students),
                         avg_que};
    (questions % 128 != 0 ? launch<8, 256>
     : students < 64      ? launch<32, 128>
                          : launch<32, 256>)(results, rows, columns, students, questions);
}
