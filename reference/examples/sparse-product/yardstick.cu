// A block takes a run of rows. All its threads load those rows' entries side by side, however long
// each row is, and leave the products in shared memory. Then four threads add up each row.
constexpr int threads = 256;
constexpr int lanes = 4;
constexpr int block_rows = threads / lanes;
constexpr int loads = 10;

__global__ void multiply_rows(const int* __restrict__ row_starts, const int* __restrict__ columns,
                              const float* __restrict__ values, const float* __restrict__ x,
                              float* __restrict__ y, int rows) {
    __shared__ float products[loads * threads];
    const int first_row = blockIdx.x * block_rows;
    const int row = first_row + threadIdx.x / lanes;
    const int row_start = row_starts[min(row, rows)];
    const int row_end = row_starts[min(row + 1, rows)];
    const int block_end = row_starts[min(first_row + block_rows, rows)];

    float sum = 0;
    for (int first = row_starts[first_row]; first < block_end; first += loads * threads) {
#pragma unroll
        for (int load = 0; load < loads; ++load) {
            const int k =
                min(first + load * threads + static_cast<int>(threadIdx.x), block_end - 1);
            products[load * threads + threadIdx.x] = values[k] * x[columns[k]];
        }
        __syncthreads();
        const int end = min(row_end - first, loads * threads);
        for (int k = max(row_start - first, 0) + threadIdx.x % lanes; k < end; k += lanes) {
            sum += products[k];
        }
        __syncthreads();
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (threadIdx.x % lanes == 0 && row < rows) {
        y[row] = sum;
    }
}

void multiply(const int* row_starts, const int* columns, const float* values, const float* x,
              float* y, int rows, int entries) {
    multiply_rows<<<(rows + block_rows - 1) / block_rows, threads>>>(row_starts, columns, values, x,
                                                                     y, rows);
}
