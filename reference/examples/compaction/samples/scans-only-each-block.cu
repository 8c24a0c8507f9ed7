// verdict: wrong_answer
// Every block stores from the start of `kept` on, as nothing adds the earlier blocks' counts.
__global__ void compact(const int* values, int* kept, int* count, int n) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    const int value = i < n ? values[i] : 0;
    const unsigned keepers = __ballot_sync(0xffffffff, value > 0);
    if (value > 0) {
        kept[__popc(keepers & ((1U << threadIdx.x) - 1))] = value;
    }
    if (threadIdx.x == 0) {
        atomicAdd(count, __popc(keepers));
    }
}

void prepare(int n) {}

void keepPositive(const int* values, int* kept, int* count, int n) {
    cudaMemset(count, 0, sizeof(int));
    compact<<<(n + 31) / 32, 32>>>(values, kept, count, n);
}
