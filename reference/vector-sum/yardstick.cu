// A thread moves 16 bytes of each vector, and the hints keep what is used once out of the cache.
// Grades are shares of this speed, so a release never changes it.
namespace {

constexpr int threads = 256;

__global__ void add(const float* a, const float* b, float* c, int n) {
    const int quad = blockIdx.x * threads + threadIdx.x;
    if (quad < n / 4) {
        const float4 x = __ldcs(reinterpret_cast<const float4*>(a) + quad);
        const float4 y = __ldcs(reinterpret_cast<const float4*>(b) + quad);
        __stcs(reinterpret_cast<float4*>(c) + quad,
               make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w));
    } else if (quad == n / 4) {
        for (int i = 4 * quad; i < n; ++i) {
            c[i] = a[i] + b[i];
        }
    }
}

} // namespace

void vectorSum(const float* a, const float* b, float* c, int n) {
    add<<<n / 4 / threads + 1, threads>>>(a, b, c, n);
}
