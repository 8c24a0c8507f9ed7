// Launches yardstick.cl.
#include "reference/opencl_launch.hpp"

void vectorSum(cl_command_queue queue, cl_program program, cl_mem a, cl_mem b, cl_mem c, int n) {
    static cl_kernel add = clCreateKernel(program, "add", nullptr);
    espgrade::launch(queue, add, {{espgrade::groups_for(n / 4 + 1, 256), 1}, {256, 1}}, a, b, c, n);
}
