// Frees the given buffer before a kernel reads it.
// task: tests/tasks/reversal
// verdict: wrong_answer
// emulated: memory_error
// emulator names: has been freed
#include "reversal.h"

void reverse(short** values, int n) {
    cudaFree(*values);
    *values = reversed_copy(*values, n);
}
