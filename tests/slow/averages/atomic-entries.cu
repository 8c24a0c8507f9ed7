// Adds every entry to its row's sum with an atomic.
// cause: contended_atomics
__global__ void add_entries(const int* results, float* rows, float* columns, int questions) {
    const int first = blockIdx.x / (questions / 32) * 32;
    const int column = blockIdx.x % (questions / 32) * 32 + threadIdx.x;
    int down = 0;
    for (int row = first; row < first + 32; ++row) {
        int entry = results[row * questions + column];
        down += entry;
#ifdef MENDED
        for (int step = 16; step > 0; step /= 2) {
            entry += __shfl_down_sync(~0u, entry, step);
        }
        if (threadIdx.x == 0) {
            atomicAdd(&rows[row], entry);
        }
#else
        atomicAdd(&rows[row], entry); // here
#endif
    }
    atomicAdd(&columns[column], down);
}

__global__ void divide(float* sums, int count) { sums[blockIdx.x * 32 + threadIdx.x] /= count; }

void solveGPU(const int* results, float* avg_stud, float* avg_que, const int students,
              const int questions) {
    cudaMemsetAsync(avg_stud, 0, students * sizeof(float));
    cudaMemsetAsync(avg_que, 0, questions * sizeof(float));
    add_entries<<<students / 32 * (questions / 32), 32>>>(results, avg_stud, avg_que, questions);
    divide<<<students / 32, 32>>>(avg_stud, questions);
    divide<<<questions / 32, 32>>>(avg_que, students);
}
