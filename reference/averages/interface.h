// You write:
// void solveGPU(const int *results, float *avg_stud, float *avg_que, const int students,
//               const int questions);
#include <algorithm>
