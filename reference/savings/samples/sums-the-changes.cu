// verdict: wrong_answer
__global__ void accumulate(const int* changes, int* account, int* sum, int clients, int periods) {
    int balance = 0;
    for (int p = 0, i = blockIdx.x * 128 + threadIdx.x; p < periods; ++p, i += clients) {
        account[i] = balance += changes[i];
        atomicAdd(&sum[p], changes[i]);
    }
}

void solveGPU(int* changes, int* account, int* sum, int clients, int periods) {
    accumulate<<<clients / 128, 128>>>(changes, account, sum, clients, periods);
}
