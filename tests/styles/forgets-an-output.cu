// Writes the accounts, but never the bank's sums.
// task: savings
// verdict: wrong_answer
// causes: output_unwritten
__global__ void accumulate(const int* changes, int* account, int clients, int periods) {
    const int client = blockIdx.x * 64 + threadIdx.x;
    int money = 0;
    for (int period = 0; period < periods; ++period) {
        money += changes[period * clients + client];
        account[period * clients + client] = money;
    }
}

void solveGPU(int* changes, int* account, int* sum, int clients, int periods) {
    accumulate<<<clients / 64, 64>>>(changes, account, clients, periods);
}
