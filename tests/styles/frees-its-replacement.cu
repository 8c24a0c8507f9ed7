// Hands back a new buffer, and frees that one in place of the old.
// task: tests/tasks/reversal
// verdict: memory_error
// names: names memory that is freed
#include "reversal.h"

void reverse(short** values, int n) {
    *values = reversed_copy(*values, n);
    cudaFree(*values);
}
