// Each warp walks down a strip of the image. A lane keeps the last seven pixels of its column in
// registers, blurs them, and gets the neighbouring columns' results through shared memory.
constexpr int radius = 3;
constexpr int taps = 2 * radius + 1;
constexpr int threads = 128;
constexpr int strip_width = threads - 2 * radius;
constexpr int strip_height = 3 * taps;

// Conversions are slow instructions. A float from 2^23 on holds a whole number in its lowest bits,
// so moving bytes and one addition do the same.
constexpr float whole_offset = 8388608.0F;

__device__ float channel_of(unsigned pixel, int channel) {
    return __uint_as_float(__byte_perm(pixel, 0x4b000000, 0x7440 + channel)) - whole_offset;
}

__device__ unsigned pair_of(float low, float high) {
    return __byte_perm(__float_as_uint(low + whole_offset), __float_as_uint(high + whole_offset),
                       0x0040);
}

__device__ void add_weighted(float4& sum, float weight, float4 pixel) {
    sum = make_float4(sum.x + weight * pixel.x, sum.y + weight * pixel.y, sum.z + weight * pixel.z,
                      sum.w + weight * pixel.w);
}

__global__ void blur_strips(const unsigned* __restrict__ image, const float* __restrict__ weights,
                            unsigned* __restrict__ blurred, int width, int height) {
    __shared__ float4 columns[taps][threads];
    const int x = blockIdx.x * strip_width + threadIdx.x - radius;
    const int top = blockIdx.y * strip_height;
    const auto load = [&](int y) {
        const unsigned pixel =
            image[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
        return make_float4(channel_of(pixel, 0), channel_of(pixel, 1), channel_of(pixel, 2),
                           channel_of(pixel, 3));
    };
    float weight[taps];
    float4 window[taps];
    for (int k = 0; k < taps; ++k) {
        weight[k] = weights[k];
        window[k] = load(top + k - radius - 1);
    }
    for (int first = top; first < min(top + strip_height, height); first += taps) {
#pragma unroll
        for (int row = 0; row < taps; ++row) {
            window[row] = load(first + row + radius);
            float4 sum = make_float4(0, 0, 0, 0);
            for (int k = 0; k < taps; ++k) {
                add_weighted(sum, weight[k], window[(row + 1 + k) % taps]);
            }
            columns[row][threadIdx.x] = sum;
        }
        __syncthreads();
        if (threadIdx.x >= radius && threadIdx.x < threads - radius && x < width) {
            for (int row = 0; row < taps && first + row < height; ++row) {
                float4 sum = make_float4(0, 0, 0, 0);
                for (int k = 0; k < taps; ++k) {
                    add_weighted(sum, weight[k], columns[row][threadIdx.x + k - radius]);
                }
                blurred[(first + row) * width + x] =
                    __byte_perm(pair_of(sum.x, sum.y), pair_of(sum.z, sum.w), 0x5410);
            }
        }
        __syncthreads();
    }
}

void blur(const uchar4* image, const float* weights, uchar4* blurred, int width, int height) {
    const dim3 strips((width + strip_width - 1) / strip_width,
                      (height + strip_height - 1) / strip_height);
    blur_strips<<<strips, threads>>>(reinterpret_cast<const unsigned*>(image), weights,
                                     reinterpret_cast<unsigned*>(blurred), width, height);
}
