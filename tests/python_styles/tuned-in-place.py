import triton
import triton.language


@triton.autotune([triton.Config({"BLOCK": size}) for size in (256, 1024)], key=["n"], restore_value=["total"])
@triton.jit
def add_to(total, b, n, BLOCK: triton.language.constexpr):
    i = triton.language.program_id(0) * BLOCK + triton.language.arange(0, BLOCK)
    triton.language.atomic_add(total + i, triton.language.load(b + i, i < n), i < n)


def vectorSum(a, b, c, n):
    total = a.new_zeros(n, "float32").copy_(a.copy_to_host())
    add_to[lambda chosen: (triton.cdiv(n, chosen["BLOCK"]),)](total, b, n)
    c.copy_(total)
