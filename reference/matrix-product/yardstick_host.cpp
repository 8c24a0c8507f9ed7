// Launches yardstick.cl.
#include "reference/opencl_launch.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the task fixes this name.
void matrixProduct(cl_command_queue queue, cl_program program, cl_mem a, cl_mem b, cl_mem c,
                   int width) {
    constexpr int tile = 128;
    static cl_kernel whole = clCreateKernel(program, "multiply_whole_tiles", nullptr);
    static cl_kernel any = clCreateKernel(program, "multiply_any", nullptr);
    const size_t tiles = espgrade::groups_for(width, tile);
    espgrade::launch(queue, width % tile == 0 ? whole : any, {{tiles, tiles}, {256, 1}}, a, b, c,
                     width);
}
