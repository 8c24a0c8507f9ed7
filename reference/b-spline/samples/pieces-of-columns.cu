// A good solution: the filter forgets quickly, so each thread filters a short piece of a column by
// itself. A block stores its tile transposed, and the same kernel then serves the rows.
// verdict: accepted
constexpr int piece = 32, margin = 12;

__global__ void filter_and_transpose(const float* from, float* to, int width, int height) {
    __shared__ float tile[128][piece + 1];
    const float z = sqrtf(3) - 2;
    const int t = threadIdx.x, left = blockIdx.x * 128, top = blockIdx.y * piece;
    float forward[piece + 2 * margin];
    float p = 0;
#pragma unroll
    for (int k = 0; k < piece + 2 * margin; ++k) {
        // The column is mirrored at both ends.
        const int j = top - margin + k;
        const int row = j < 0 ? -1 - j : j >= height ? 2 * height - 1 - j : j;
        forward[k] = p = 6 * from[row * width + left + t] + z * p;
    }
    float c = 0;
#pragma unroll
    for (int k = piece + 2 * margin - 1; k >= margin; --k) {
        c = z * (c - forward[k]);
        if (k < margin + piece) {
            tile[t][k - margin] = c;
        }
    }
    __syncthreads();
    for (int column = t / 32; column < 128; column += 4) {
        to[(left + column) * height + top + t % 32] = tile[column][t % 32];
    }
}

void solveGPU(float* in, float* out, int x, int y) {
    filter_and_transpose<<<dim3(x / 128, y / piece), 128>>>(in, out, x, y);
    filter_and_transpose<<<dim3(y / 128, x / piece), 128>>>(out, in, y, x);
    cudaMemcpyAsync(out, in, sizeof(float) * x * y, cudaMemcpyDeviceToDevice);
}
