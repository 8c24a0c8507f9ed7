// verdict: compile_error
// says: forbidden
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

void prepare(int n) {}

void sortKeys(unsigned* keys, int n) { thrust::sort(thrust::device, keys, keys + n); }
