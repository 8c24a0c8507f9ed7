// You write:
// void matrixProduct(const float* A, const float* B, float* C, int Width);
