// verdict: accepted
__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values,
                              const float* x, float* y, int rows) {
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 8;
    float sum = 0;
    if (row < rows) {
        for (int k = row_starts[row] + threadIdx.x % 8; k < row_starts[row + 1]; k += 8) {
            sum += values[k] * x[columns[k]];
        }
    }
    for (int distance = 4; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (row < rows && threadIdx.x % 8 == 0) {
        y[row] = sum;
    }
}

void multiply(const int* row_starts, const int* columns, const float* values, const float* x,
              float* y, int rows, int entries) {
    multiply_rows<<<(rows + 31) / 32, 256>>>(row_starts, columns, values, x, y, rows);
}
