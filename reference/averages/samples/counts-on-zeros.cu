// verdict: wrong_answer
// says: added_to_rubbish
__global__ void add_up(const int* results, float* rows, float* columns, int questions) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    atomicAdd(&rows[i / questions], (float)results[i]);
    atomicAdd(&columns[i % questions], (float)results[i]);
}

__global__ void divide(float* means, int count) { means[blockIdx.x * 32 + threadIdx.x] /= count; }

void solveGPU(const int* results, float* avg_stud, float* avg_que, const int students,
              const int questions) {
    add_up<<<students / 32 * questions, 32>>>(results, avg_stud, avg_que, questions);
    divide<<<students / 32, 32>>>(avg_stud, questions);
    divide<<<questions / 32, 32>>>(avg_que, students);
}
