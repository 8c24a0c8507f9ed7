// Launches expected.cl, a few slices at a time, since a card that drives a display ends long
// kernels.
#include "reference/opencl_launch.hpp"

void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int nAtoms, float gs,
             int gSize, cl_mem grid) {
    constexpr int slices = 16;
    static cl_kernel intervals = clCreateKernel(program, "intervals", nullptr);
    const size_t size = gSize;
    for (int first_z = 0; first_z < gSize; first_z += slices) {
        espgrade::launch(queue, intervals,
                         {{espgrade::groups_for(size * size, 128), slices}, {128, 1}}, atoms,
                         nAtoms, gs, gSize, first_z, grid);
    }
}
