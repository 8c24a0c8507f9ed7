// Launches yardstick.cl.
#include "reference/opencl_launch.hpp"

void coulomb(cl_command_queue queue, cl_program program, cl_mem atoms, int atom_count,
             float spacing, int grid_size, cl_mem grid) {
    static cl_kernel columns = clCreateKernel(program, "columns", nullptr);
    const size_t size = grid_size;
    espgrade::launch(
        queue, columns,
        {{espgrade::groups_for(size * size, 128), espgrade::groups_for(size, 8)}, {128, 1}}, atoms,
        atom_count, spacing, grid_size, grid);
}
