// verdict: wrong_answer
void scaledSum(float scale, const float* x, float* y, int n) {
    for (int i = 0; i < n; ++i) {
        y[i] = scale * x[i];
    }
}
