// With CUDA or on the CPU, you write:
// void matrixProduct(const float* A, const float* B, float* C, int Width);
