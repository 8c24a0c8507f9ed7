# emulated: needs_gpu
from numba import cuda


@cuda.jit
def add(a, b, c, copy, n):
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        copy[n - 1 - i] = a[n - 1 - i]
    cuda.cg.this_grid().sync()
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        c[i] = copy[i] + b[i]


def vectorSum(a, b, c, n):
    add[4, 64](a, b, c, cuda.device_array(n, "float32"), n)
