// verdict: wrong_answer
// says: constant_factor
#include "line.h"

__global__ void lines(const float* from, float* to, int n, int stride, int step, float gain) {
    const int start = (blockIdx.x * 32 + threadIdx.x) * stride;
    filter(from + start, to + start, n, step, 16, gain);
}

void solveGPU(float* in, float* out, int x, int y) {
    lines<<<y / 32, 32>>>(in, out, x, x, 1, 6);
    lines<<<x / 32, 32>>>(out, out, y, 1, x, 1);
}
