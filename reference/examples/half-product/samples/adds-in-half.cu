// verdict: wrong_answer
__global__ void multiply(const half* queries, const half* keys, half* scores, int length,
                         int depth) {
    const int row = blockIdx.z * length + blockIdx.y * 16 + threadIdx.y;
    const int column = blockIdx.x * 16 + threadIdx.x;
    const half* key = &keys[(blockIdx.z * length + column) * depth];
    half sum = __float2half(0);
    for (int k = 0; k < depth; ++k) {
        sum = __hfma(queries[row * depth + k], key[k], sum);
    }
    scores[row * length + column] = sum;
}

void attentionScores(const half* queries, const half* keys, half* scores, int batches, int heads,
                     int length, int depth) {
    multiply<<<dim3(length / 16, length / 16, batches * heads), dim3(16, 16)>>>(
        queries, keys, scores, length, depth);
}
