// Every thread clears the total, and a second warp may do so before thread 0 has read the last one.
// task: averages
// verdict: data_race
__global__ void means(const int* results, float* out, int count, int stride, int step) {
    __shared__ int total;
    for (int i = blockIdx.x * 2; i < blockIdx.x * 2 + 2; ++i) {
        total = 0;
        __syncthreads();
        for (int k = threadIdx.x; k < count; k += blockDim.x)
            atomicAdd(&total, results[i * stride + k * step]);
        __syncthreads();
        if (threadIdx.x == 0)
            out[i] = (float)total / count;
    }
}

void solveGPU(const int* results, float* avg_stud, float* avg_que, int students, int questions) {
    means<<<students / 2, 96>>>(results, avg_stud, questions, questions, 1);
    means<<<questions / 2, 96>>>(results, avg_que, students, 1, questions);
}
