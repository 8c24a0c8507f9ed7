# emulated: needs_gpu
from numba import cuda, float32


@cuda.jit
def add(a, b, c, n):
    x, y = cuda.shared.array(128, float32), cuda.shared.array(128, float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    if i < n:
        x[t], y[t] = a[i], b[i]
        c[i] = x[t] + y[t]


def vectorSum(a, b, c, n):
    add[(n + 127) // 128, 128](a, b, c, n)
