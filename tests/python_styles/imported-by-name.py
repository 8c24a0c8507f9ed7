# emulated: needs_gpu
import triton
import triton.language as tl
from triton.language import load, store


@triton.jit
def add(a, b, c, n):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    store(c + i, load(a + i, i < n) + load(b + i, i < n), i < n)


def vectorSum(a, b, c, n):
    add[(triton.cdiv(n, 1024),)](a, b, c, n)
