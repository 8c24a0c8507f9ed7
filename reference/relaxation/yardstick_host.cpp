// Launches yardstick.cl, between the grid and a buffer that is kept from call to call.
#include "reference/opencl_launch.hpp"

void relax(cl_command_queue queue, cl_program program, cl_mem grid, cl_mem changing, int n,
           int sweeps) {
    static cl_kernel sweep = clCreateKernel(program, "sweep", nullptr);
    static cl_mem other = nullptr;
    static size_t other_bytes = 0;
    const size_t bytes = sizeof(double) * n * n;
    if (bytes > other_bytes) {
        cl_context context = nullptr;
        clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context),
                         static_cast<void*>(&context), nullptr);
        if (other != nullptr) {
            clReleaseMemObject(other);
        }
        other = clCreateBuffer(context, CL_MEM_READ_WRITE, other_bytes = bytes, nullptr, nullptr);
    }
    const espgrade::Launch shape{{espgrade::groups_for(n, 128), espgrade::groups_for(n, 4)},
                                 {128, 1}};
    for (int done = 0; done < sweeps; ++done) {
        const bool is_even = done % 2 == 0;
        espgrade::launch(queue, sweep, shape, is_even ? grid : other, is_even ? other : grid,
                         changing, n);
    }
    if (sweeps % 2 == 1) {
        clEnqueueCopyBuffer(queue, other, grid, 0, 0, bytes, 0, nullptr, nullptr);
    }
}
