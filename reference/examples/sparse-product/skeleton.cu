// Check this file with: espgrade check kernel.cu
__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values,
                              const float* x, float* y, int rows) {
    // Find this thread's row, and add up the row's entries.
}

void multiply(const int* row_starts, const int* columns, const float* values, const float* x,
              float* y, int rows, int entries) {
    // Launch multiply_rows.
}
