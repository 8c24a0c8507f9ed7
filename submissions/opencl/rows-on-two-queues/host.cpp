static cl_command_queue another_queue(cl_command_queue queue) {
    cl_context context;
    cl_device_id device;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return clCreateCommandQueue(context, device, 0, NULL);
}

void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int nAtoms, float gs,
             int gSize, cl_mem grid) {
    static cl_kernel kernel = clCreateKernel(program, "potential", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &atoms);
    clSetKernelArg(kernel, 1, sizeof(int), &nAtoms);
    clSetKernelArg(kernel, 2, sizeof(float), &gs);
    clSetKernelArg(kernel, 3, sizeof(int), &gSize);
    clSetKernelArg(kernel, 4, sizeof(cl_mem), &grid);
    static cl_command_queue second = another_queue(queue);
    const size_t half = gSize / 2;
    const size_t local[2] = {64, 1};
    const size_t items = ((gSize + 7) / 8 * gSize + 63) / 64 * 64;
    const size_t lower[2] = {items, half}, upper[2] = {items, gSize - half}, offset[2] = {0, half};
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, lower, local, 0, NULL, NULL);
    clEnqueueNDRangeKernel(second, kernel, 2, offset, upper, local, 0, NULL, NULL);
}
