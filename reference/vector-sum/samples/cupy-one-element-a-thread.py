# The kernel of one-element-a-thread.cu. The two differ only in what a launch costs.
# verdict: accepted
# emulated: needs_gpu
import cupy

add = cupy.RawKernel(
    """
extern "C" __global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}
""",
    "add",
)


def vectorSum(a, b, c, n):
    add(((n + 255) // 256,), (256,), (cupy.asarray(a), cupy.asarray(b), cupy.asarray(c), cupy.int32(n)))
