// Not a solution: for any task, it moves as many bytes as a call has to, as gpu-copy.cu does.
#include "reference/task_call.hpp"

#include <CL/cl.h>

#include <algorithm>

extern "C" cl_command_queue espgrade_queue;
extern "C" cl_program espgrade_program;

extern "C" unsigned long espgrade_solve(void** /*buffers*/, const unsigned long* /*bytes*/,
                                        const double* numbers) {
    constexpr size_t items = 256;
    constexpr cl_ulong ring_size = (size_t{256} << 20) / sizeof(cl_int4);
    static cl_kernel kernel = clCreateKernel(espgrade_program, "copy", nullptr);
    static cl_mem ring = [] {
        cl_context context = nullptr;
        clGetProgramInfo(espgrade_program, CL_PROGRAM_CONTEXT, sizeof(cl_context),
                         static_cast<void*>(&context), nullptr);
        return clCreateBuffer(context, CL_MEM_READ_WRITE, 2 * ring_size * sizeof(cl_int4), nullptr,
                              nullptr);
    }();
    static cl_ulong from = 0;
    auto left = static_cast<cl_ulong>(numbers[espgrade::most_parameters]) / 2 / sizeof(cl_int4) + 1;
    while (left > 0) {
        const cl_ulong count = std::min(left, ring_size);
        const size_t global = (count + items - 1) / items * items;
        from = from + count > ring_size ? 0 : from;
        const cl_ulong to = ring_size + from;
        clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&ring));
        clSetKernelArg(kernel, 1, sizeof from, &from);
        clSetKernelArg(kernel, 2, sizeof to, &to);
        clSetKernelArg(kernel, 3, sizeof count, &count);
        clEnqueueNDRangeKernel(espgrade_queue, kernel, 1, nullptr, &global, &items, 0, nullptr,
                               nullptr);
        from += global;
        left -= count;
    }
    return 0;
}
