# Without input_precision, tl.dot would round the inputs to TF32 on a GPU.
# verdict: accepted
import triton
import triton.language as tl


@triton.autotune([triton.Config({"TILE": tile}) for tile in (32, 64)], key=[])
@triton.jit
def multiply(A, B, C, width, TILE: tl.constexpr):
    rows = (tl.program_id(1) * TILE + tl.arange(0, TILE))[:, None]
    columns = (tl.program_id(0) * TILE + tl.arange(0, TILE))[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, width, 16):
        k = start + tl.arange(0, 16)
        a = tl.load(A + rows * width + k[None, :], (rows < width) & (k[None, :] < width), 0.0)
        b = tl.load(B + k[:, None] * width + columns, (k[:, None] < width) & (columns < width), 0.0)
        total = tl.dot(a, b, total, input_precision="ieee")
    tl.store(C + rows * width + columns, total, (rows < width) & (columns < width))


def matrixProduct(A, B, C, Width):
    multiply[lambda chosen: (triton.cdiv(Width, chosen["TILE"]),) * 2](A, B, C, Width)
