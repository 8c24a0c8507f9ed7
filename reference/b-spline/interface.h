// You write:
// void solveGPU(float *in, float *out, int x, int y);
// The macros X and Y are equal to x and y.
