void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int nAtoms, float gs,
             int gSize, cl_mem grid) {
    static cl_kernel kernel = clCreateKernel(program, "potential", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &atoms);
    clSetKernelArg(kernel, 1, sizeof(int), &nAtoms);
    clSetKernelArg(kernel, 2, sizeof(float), &gs);
    clSetKernelArg(kernel, 3, sizeof(int), &gSize);
    clSetKernelArg(kernel, 4, sizeof(cl_mem), &grid);
    const size_t local = 64;
    const size_t global = (gSize * gSize * gSize + local - 1) / local * local;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
}
