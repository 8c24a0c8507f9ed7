// With CUDA or on the CPU, you write:
// void vectorSum(const float* a, const float* b, float* c, int n);
