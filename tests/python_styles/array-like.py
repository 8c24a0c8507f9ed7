"""A port of my
__global__ void add(const float* a, const float* b, float* c, int n)
"""

from numba import cuda


@cuda.jit
def add(a, b, c):
    i = cuda.grid(1)
    if i < c.size:
        c[i] = a[i] + b[i]


def vectorSum(a, b, c, n):
    total = cuda.device_array_like(a)
    add[(n + 127) // 128, 128](a, b, total)
    cuda.as_cuda_array(c).copy_to_device(total)
