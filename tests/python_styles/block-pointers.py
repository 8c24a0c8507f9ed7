# Triton 3.9 has dropped block pointers, so this needs an older one.
import triton
import triton.language as tl


@triton.jit
def add(a, b, c, n, BLOCK: "tl.constexpr"):
    start = tl.program_id(0) * BLOCK
    from_a = tl.make_block_ptr(a, (n,), (1,), (start,), (BLOCK,), (0,))
    from_b = tl.make_block_ptr(b, (n,), (1,), (start,), (BLOCK,), (0,))
    total = tl.load(from_a, boundary_check=(0,)) + tl.load(from_b, boundary_check=(0,))
    tl.store(tl.make_block_ptr(c, (n,), (1,), (start,), (BLOCK,), (0,)), total, boundary_check=(0,))


def vectorSum(a, b, c, n):
    assert a.is_cuda and a.is_contiguous()
    add[(triton.cdiv(n, 1024),)](a, b, c, n, BLOCK=1024)
