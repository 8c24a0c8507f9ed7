// With CUDA or on the CPU, you write:
// void relax(double* grid, const bool* changing, int n, int sweeps);
