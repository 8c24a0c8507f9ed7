__global__ void convert_each(const float* x, half* halves, bfloat16* brains, float2* pairs,
                             short* levels, Tagged* tagged, int n) {
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) {
        halves[i] = __float2half(x[i]);
        brains[i] = __float2bfloat16(x[i]);
        pairs[i] = make_float2(x[i], i % 4 == 3 ? NAN : -x[i]);
        levels[i] = 100 * x[i];
        tagged[i] = {x[i] < 0 ? '-' : '+', x[i] / 3};
    }
}

void start() {}

Extremes convert(const float* x, half* halves, bfloat16* brains, float2* pairs, short* levels,
                 Tagged* tagged, int n) {
    float* values = nullptr;
    cudaMalloc(&values, n * (sizeof(float) + sizeof(bfloat16)));
    bfloat16* rounded = reinterpret_cast<bfloat16*>(values + n);
    cudaHostRegister(brains, n * sizeof(bfloat16), cudaHostRegisterDefault);
    cudaMemcpy(values, x, n * sizeof(float), cudaMemcpyHostToDevice);
    convert_each<<<(n + 255) / 256, 256>>>(values, halves, rounded, pairs, levels, tagged, n);
    cudaMemcpy(brains, rounded, n * sizeof(bfloat16), cudaMemcpyDeviceToHost);
    cudaHostUnregister(brains);
    cudaFree(values);

    Extremes extremes{{x[0], x[0]}, n};
    for (int i = 0; i < n; ++i) {
        extremes = {{fminf(extremes.values[0], x[i]), fmaxf(extremes.values[1], x[i])}, n};
    }
    return extremes;
}
