// You write:
// void solveGPU(int *changes, int *account, int *sum, int clients, int periods);
// The macros CLIENTS and PERIODS are equal to clients and periods.
