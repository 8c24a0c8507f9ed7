// The expected result of large cases, in double precision.
#include "pairs.h"

namespace {

constexpr int threads = 64;

__global__ void sum_rows(Problem problem, double* rows) {
    const int i = blockIdx.x * threads + threadIdx.x;
    if (i < problem.n) {
        rows[i] = row_sum(problem, i);
    }
}

__global__ void finish(const double* rows, int n, Answer answer) {
    double sum = 0;
    for (int i = 0; i < n; ++i) {
        sum += rows[i];
    }
    set_result(answer, sum, n);
}

} // namespace

void solve(const Problem& problem, Answer& answer) {
    double* rows = nullptr;
    cudaMalloc(&rows, problem.n * sizeof(double));
    sum_rows<<<(problem.n + threads - 1) / threads, threads>>>(problem, rows);
    finish<<<1, 1>>>(rows, problem.n, answer);
    cudaFree(rows);
}
