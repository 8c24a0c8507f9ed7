// verdict: accepted
__global__ void balances(const int* changes, int* account, unsigned clients, unsigned periods) {
    int balance = 0;
    for (unsigned i = blockIdx.x * 32 + threadIdx.x; i < clients * periods; i += clients) {
        account[i] = balance += changes[i];
    }
}

__global__ void totals(const int* account, int* sum, unsigned clients) {
    unsigned total = 0;
    for (unsigned c = threadIdx.x; c < clients; c += 32) {
        total += account[blockIdx.x * clients + c];
    }
    atomicAdd(&sum[blockIdx.x], total);
}

void solveGPU(int* changes, int* account, int* sum, unsigned clients, unsigned periods) {
    balances<<<clients / 32, 32>>>(changes, account, clients, periods);
    totals<<<periods, 32>>>(account, sum, clients);
}
