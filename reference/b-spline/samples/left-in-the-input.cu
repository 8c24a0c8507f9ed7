// verdict: wrong_answer
// says: nothing_written
#include "line.h"

__global__ void lines(float* image, int n, int stride, int step) {
    float* line = image + (blockIdx.x * 32 + threadIdx.x) * stride;
    filter(line, line, n, step, 16);
}

void solveGPU(float* in, float*, int x, int y) {
    lines<<<y / 32, 32>>>(in, x, x, 1);
    lines<<<x / 32, 32>>>(in, y, 1, x);
}
