// Launches yardstick.cl.
#include "reference/opencl_launch.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the task fixes this name.
void vectorSum(cl_command_queue queue, cl_program program, cl_mem a, cl_mem b, cl_mem c, int n) {
    static cl_kernel add = clCreateKernel(program, "add", nullptr);
    espgrade::launch(queue, add, {n / 4 / 256 + 1, 256}, a, b, c, n);
}
