#include "reference/opencl_launch.hpp"

static cl_context context = nullptr;
static cl_kernel kernel = nullptr;

void start(cl_command_queue queue, cl_program program) {
    if (kernel == nullptr) {
        clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, nullptr);
        kernel = clCreateKernel(program, "convert_each", nullptr);
    }
}

Extremes convert(cl_command_queue queue, cl_program program, const float* x, cl_mem halves,
                 bfloat16* brains, cl_mem pairs, cl_mem levels, cl_mem tagged, int n) {
    cl_mem values = clCreateBuffer(context, CL_MEM_READ_ONLY, n * sizeof(float), nullptr, nullptr);
    clEnqueueWriteBuffer(queue, values, CL_TRUE, 0, n * sizeof(float), x, 0, nullptr, nullptr);
    espgrade::launch(queue, kernel, {(n + 255) / 256, 256}, values, halves, pairs, levels, tagged,
                     n);
    clReleaseMemObject(values);

    Extremes extremes{{x[0], x[0]}, n};
    for (int i = 0; i < n; ++i) {
        brains[i] = x[i];
        extremes = {{fminf(extremes.values[0], x[i]), fmaxf(extremes.values[1], x[i])}, n};
    }
    return extremes;
}
