# emulated: needs_gpu
import numpy
from numba import cuda

ONE = cuda.to_device(numpy.ones(1, numpy.uint8))


@cuda.jit
def add(a, b, c, one, n):
    i = cuda.grid(1)
    if i < n and one[0] << 8:
        c[i] = a[i] + b[i]


def vectorSum(a, b, c, n):
    add[(n + 127) // 128, 128](a, b, c, ONE, n)
