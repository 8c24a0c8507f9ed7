// verdict: wrong_answer
// says: elements_unwritten
__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values,
                              const float* x, float* y, int rows) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) {
        return;
    }
    float sum = 0;
    for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) {
        sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}

void multiply(const int* row_starts, const int* columns, const float* values, const float* x,
              float* y, int rows, int entries) {
    multiply_rows<<<(rows + 255) / 256, 256>>>(row_starts, columns, values, x, y, rows);
}
