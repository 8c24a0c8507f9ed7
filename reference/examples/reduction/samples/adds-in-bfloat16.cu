// verdict: wrong_answer
// A bfloat16 cannot hold every whole number past 256.
__global__ void add_up(const bfloat16* values, float* sum, int n) {
    bfloat16 own = __float2bfloat16(0);
    for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32) {
        own = __float2bfloat16(__bfloat162float(own) + __bfloat162float(values[i]));
    }
    atomicAdd(sum, __bfloat162float(own));
}

void sumValues(const bfloat16* values, float* sum, int n) { add_up<<<2, 32>>>(values, sum, n); }
