// Launches expected.cl, a few slices at a time, since a card that drives a display ends long
// kernels.
#include "reference/opencl_launch.hpp"

void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int atom_count,
             float spacing, int grid_size, cl_mem grid) {
    constexpr int slices = 16;
    static cl_kernel intervals = clCreateKernel(program, "intervals", nullptr);
    const size_t size = grid_size;
    for (int first_z = 0; first_z < grid_size; first_z += slices) {
        espgrade::launch(queue, intervals,
                         {{espgrade::groups_for(size * size, 128), slices}, {128, 1}}, atoms,
                         atom_count, spacing, grid_size, first_z, grid);
    }
}
