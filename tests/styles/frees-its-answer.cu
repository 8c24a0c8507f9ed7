// Copies the answer back, and then frees both buffers.
// task: tests/tasks/reversal
// verdict: memory_error
// names: names memory that is freed
#include "reversal.h"

void reverse(short** values, int n) {
    short* other = reversed_copy(*values, n);
    cudaMemcpy(*values, other, n * sizeof(short), cudaMemcpyDeviceToDevice);
    cudaFree(other);
    cudaFree(*values);
}
