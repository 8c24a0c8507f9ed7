// The expected products of large cases, in double precision.
#include "bound.h"

namespace {

constexpr int tile = 16;

__global__ void intervals(Problem problem, Answer answer) {
    __shared__ double a[tile][tile];
    __shared__ double b[tile][tile];
    const size_t width = problem.Width;
    const size_t row = blockIdx.y * tile + threadIdx.y;
    const size_t column = blockIdx.x * tile + threadIdx.x;
    const auto at = [&](const auto& matrix, size_t r, size_t c) {
        return r < width && c < width ? matrix[r * width + c] : 0;
    };
    double sum = 0;
    double magnitudes = 0;
    for (size_t base = 0; base < width; base += tile) {
        __syncthreads();
        a[threadIdx.y][threadIdx.x] = at(problem.A, row, base + threadIdx.x);
        b[threadIdx.y][threadIdx.x] = at(problem.B, base + threadIdx.y, column);
        __syncthreads();
        for (int k = 0; k < tile; ++k) {
            const double term = a[threadIdx.y][k] * b[k][threadIdx.x];
            sum += term;
            magnitudes += fabs(term);
        }
    }
    if (row < width && column < width) {
        answer.C.set(row * width + column, sum, tolerance(problem.Width, magnitudes));
    }
}

} // namespace

void solve(const Problem& problem, Answer& answer) {
    const int blocks = (problem.Width + tile - 1) / tile;
    intervals<<<dim3(blocks, blocks), dim3(tile, tile)>>>(problem, answer);
}
