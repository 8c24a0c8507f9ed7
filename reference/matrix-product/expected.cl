// The expected products of large cases, with the tolerance of bound.h.
#include "reference/interval.cl"

kernel void intervals(global const float* A, global const float* B, global float2* C, int width) {
    const size_t row = get_global_id(1);
    const size_t column = get_global_id(0);
    if (row >= width || column >= width) {
        return;
    }
    double sum = 0;
    double magnitudes = 0;
    for (size_t k = 0; k < width; ++k) {
        const double term = (double)A[row * width + k] * B[k * width + column];
        sum += term;
        magnitudes += fabs(term);
    }
    C[row * width + column] =
        accepted_floats(sum, 0x1p-24 * (8 + sqrt((double)width)) * magnitudes);
}
