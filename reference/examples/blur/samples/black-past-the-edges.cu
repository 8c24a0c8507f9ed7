// verdict: wrong_answer
// says: rim_wrong
__global__ void blur_pixels(const uchar4* image, const float* weights, uchar4* blurred, int width,
                            int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    float4 sum = make_float4(0, 0, 0, 0);
    for (int row = max(y - 3, 0); row <= min(y + 3, height - 1); ++row) {
        for (int column = max(x - 3, 0); column <= min(x + 3, width - 1); ++column) {
            const uchar4 pixel = image[row * width + column];
            const float weight = weights[column - x + 3] * weights[row - y + 3];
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
