// You write:
// void vectorSum(const float* a, const float* b, float* c, int n);
