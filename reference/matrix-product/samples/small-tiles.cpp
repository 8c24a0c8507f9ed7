// A good solution: all cores, and tiles of C that are small enough to stay in vector registers.
// verdict: accepted
#include <algorithm>

constexpr int tile_rows = 4, tile_columns = 32;

static inline void multiply_tile(const float* A, const float* B, float* C, int n, int rows,
                                 int columns) {
    float sums[tile_rows][tile_columns] = {};
    for (int k = 0; k < n; ++k) {
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column) {
                sums[row][column] += A[row * n + k] * B[k * n + column];
            }
        }
    }
    for (int row = 0; row < rows; ++row) {
        std::copy_n(sums[row], columns, C + row * n);
    }
}

void matrixProduct(const float* A, const float* B, float* C, int n) {
#pragma omp parallel for collapse(2)
    for (int left = 0; left < n; left += tile_columns) {
        for (int top = 0; top < n; top += tile_rows) {
            float* corner = C + top * n + left;
            if (top + tile_rows <= n && left + tile_columns <= n) {
                multiply_tile(A + top * n, B + left, corner, n, tile_rows, tile_columns);
            } else {
                multiply_tile(A + top * n, B + left, corner, n, std::min(tile_rows, n - top),
                              std::min(tile_columns, n - left));
            }
        }
    }
}
