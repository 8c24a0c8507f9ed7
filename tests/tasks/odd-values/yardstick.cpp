void prepare(int n) {}

int keepOdd(const int* values, int* odd, int n) {
    int count = 0;
    for (int i = n - 1; i >= 0; --i) {
        if (values[i] % 2 == 1) {
            odd[count++] = values[i];
        }
    }
    return count;
}
