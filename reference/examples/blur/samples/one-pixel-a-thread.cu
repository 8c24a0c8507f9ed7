// verdict: accepted
__global__ void blur_pixels(const uchar4* image, const float* weights, uchar4* blurred, int width,
                            int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    float4 sum = make_float4(0, 0, 0, 0);
    for (int dy = -3; dy <= 3; ++dy) {
        for (int dx = -3; dx <= 3; ++dx) {
            const uchar4 pixel =
                image[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
            const float weight = weights[dx + 3] * weights[dy + 3];
            sum.x += weight * pixel.x;
            sum.y += weight * pixel.y;
            sum.z += weight * pixel.z;
            sum.w += weight * pixel.w;
        }
    }
    blurred[y * width + x] = make_uchar4(sum.x, sum.y, sum.z, sum.w);
}

void blur(const uchar4* image, const float* weights, uchar4* blurred, int width, int height) {
    blur_pixels<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(image, weights, blurred,
                                                                            width, height);
}
