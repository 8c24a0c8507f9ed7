// One pass through memory. A block takes 32 clients through all periods, 256 at a time: each warp
// adds up eight periods in registers, and the warps' totals meet in shared memory. The next periods
// are loaded meanwhile. Grades are shares of this speed, so a release never changes it.
namespace {

constexpr int warps = 32;
constexpr int rows = 8;

/// Lane l gets the sum over all lanes of values[l / 4]. Each step halves the values that a lane
/// has.
__device__ __forceinline__ unsigned sum_over_lanes(unsigned (&values)[rows], int lane) {
#pragma unroll
    for (int half = rows / 2; half > 0; half /= 2) {
        const bool is_upper = (lane & 4 * half) != 0;
#pragma unroll
        for (int k = 0; k < half; ++k) {
            const unsigned sent = is_upper ? values[k] : values[k + half];
            values[k] =
                (is_upper ? values[k + half] : values[k]) + __shfl_xor_sync(~0U, sent, 4 * half);
        }
    }
    const unsigned two = values[0] + __shfl_xor_sync(~0U, values[0], 2);
    return two + __shfl_xor_sync(~0U, two, 1);
}

__global__ void __launch_bounds__(32 * warps)
    accumulate(const int* __restrict__ changes, int* __restrict__ account, int* sum, int clients,
               int periods) {
    __shared__ unsigned totals[warps][33];
    __shared__ unsigned starts[warps][33];
    const int lane = threadIdx.x;
    const int warp = threadIdx.y;
    const auto index = [&](int period) {
        return static_cast<size_t>(period) * clients + blockIdx.x * 32 + lane;
    };
    unsigned next[rows];
    const auto load = [&](int first) {
#pragma unroll
        for (int k = 0; k < rows; ++k) {
            next[k] = first < periods ? __ldcs(&changes[index(first + k)]) : 0;
        }
    };
    load(warp * rows);
    unsigned carried = 0; // The balance of the client whose number is this warp's.
    for (int base = 0; base < periods; base += warps * rows) {
        const int first = base + warp * rows;
        unsigned balances[rows];
#pragma unroll
        for (int k = 0; k < rows; ++k) {
            balances[k] = next[k] + (k > 0 ? balances[k - 1] : 0);
        }
        load(first + warps * rows);
        totals[warp][lane] = balances[rows - 1];
        __syncthreads();
        const unsigned own = totals[lane][warp];
        unsigned so_far = own;
#pragma unroll
        for (int step = 1; step < warps; step *= 2) {
            const unsigned earlier = __shfl_up_sync(~0U, so_far, step);
            so_far += lane >= step ? earlier : 0;
        }
        starts[lane][warp] = carried + so_far - own;
        carried += __shfl_sync(~0U, so_far, warps - 1);
        __syncthreads();
        if (first < periods) {
            const unsigned start = starts[warp][lane];
#pragma unroll
            for (int k = 0; k < rows; ++k) {
                balances[k] += start;
                __stcs(&account[index(first + k)], static_cast<int>(balances[k]));
            }
            const unsigned total = sum_over_lanes(balances, lane);
            if (lane % 4 == 0) {
                atomicAdd(&sum[first + lane / 4], static_cast<int>(total));
            }
        }
    }
}

} // namespace

void solveGPU(int* changes, int* account, int* sum, int clients, int periods) {
    accumulate<<<clients / 32, dim3(32, warps)>>>(changes, account, sum, clients, periods);
}
