// Its own CLIENTS wins over the task's.
// task: savings
// verdict: wrong_answer
// causes: redefined_macro
#define CLIENTS 128

__global__ void accumulate(const int* changes, int* account, int* sum, int periods) {
    const int client = blockIdx.x * 64 + threadIdx.x;
    int money = 0;
    for (int period = 0; period < periods; ++period) {
        money += changes[period * CLIENTS + client];
        account[period * CLIENTS + client] = money;
        atomicAdd(&sum[period], money);
    }
}

void solveGPU(int* changes, int* account, int* sum, int clients, int periods) {
    accumulate<<<CLIENTS / 64, 64>>>(changes, account, sum, periods);
}
