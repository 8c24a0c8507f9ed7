// verdict: wrong_answer
// says: checker relies_on_set_up
static int next_index = 0;

void prepare(int n) { next_index = 0; }

int keepOdd(const int* values, int* odd, int n) {
    int count = 0;
    for (; next_index < n; ++next_index) {
        if (values[next_index] % 2 == 1) {
            odd[count++] = values[next_index];
        }
    }
    return count;
}
