// It leaves out the mirrored pixels before a line's start.
// verdict: wrong_answer
#include "line.h"

__global__ void lines(const float* from, float* to, int n, int stride, int step) {
    const int start = (blockIdx.x * 32 + threadIdx.x) * stride;
    filter(from + start, to + start, n, step, 0);
}

void solveGPU(float* in, float* out, int x, int y) {
    lines<<<y / 32, 32>>>(in, out, x, x, 1);
    lines<<<x / 32, 32>>>(out, out, y, 1, x);
}
