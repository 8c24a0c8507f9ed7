// verdict: accepted
#ifdef BARRACUDA
#define THREADS 128
#elif defined(AIRACUDA)
#define THREADS 64
#endif

__global__ void accumulate(const int* changes, int* account, int* sum) {
    const int client = blockIdx.x * THREADS + threadIdx.x;
    int balance = 0;
    for (int p = 0; p < PERIODS; ++p) {
        account[p * CLIENTS + client] = balance += changes[p * CLIENTS + client];
        atomicAdd(&sum[p], balance);
    }
}

void solveGPU(int* changes, int* account, int* sum, int, int) {
    accumulate<<<CLIENTS / THREADS, THREADS>>>(changes, account, sum);
}
