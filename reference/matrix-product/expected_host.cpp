// Launches expected.cl.
#include "reference/opencl_launch.hpp"

void matrixProduct(cl_command_queue queue, cl_program program, cl_mem A, cl_mem B, cl_mem C,
                   int Width) {
    static cl_kernel intervals = clCreateKernel(program, "intervals", nullptr);
    const size_t tiles = espgrade::groups_for(Width, 16);
    espgrade::launch(queue, intervals, {{tiles, tiles}, {16, 16}}, A, B, C, Width);
}
