// You write:
// void relax(double* grid, const bool* changing, int n, int sweeps);
