// Launches yardstick.cl.
#include "reference/opencl_launch.hpp"

void matrixProduct(cl_command_queue queue, cl_program program, cl_mem A, cl_mem B, cl_mem C,
                   int Width) {
    constexpr int tile = 128;
    static cl_kernel whole = clCreateKernel(program, "multiply_whole_tiles", nullptr);
    static cl_kernel any = clCreateKernel(program, "multiply_any", nullptr);
    const size_t tiles = espgrade::groups_for(Width, tile);
    espgrade::launch(queue, Width % tile == 0 ? whole : any, {{tiles, tiles}, {256, 1}}, A, B, C,
                     Width);
}
