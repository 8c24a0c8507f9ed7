void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int nAtoms, float gs,
             int gSize, cl_mem grid) {
    static cl_kernel kernel = clCreateKernel(program, "potential", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &atoms);
    clSetKernelArg(kernel, 1, sizeof(int), &nAtoms);
    clSetKernelArg(kernel, 2, sizeof(float), &gs);
    clSetKernelArg(kernel, 3, sizeof(int), &gSize);
    clSetKernelArg(kernel, 4, sizeof(cl_mem), &grid);
    const size_t size = gSize;
    const size_t global[3] = {size, size, size};
    clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, NULL, 0, NULL, NULL);
}
