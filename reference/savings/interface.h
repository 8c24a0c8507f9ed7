// You write:
// void solveGPU(int *changes, int *account, int *sum, int clients, int periods);
// The macros CLIENTS and PERIODS are equal to clients and periods.

// The course's framework names one of its two machines, and hand-ins choose block sizes by that.
#if !defined(AIRACUDA) && !defined(BARRACUDA)
#define BARRACUDA
#endif
