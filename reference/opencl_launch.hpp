// For the host code of a task's OpenCL references.
#pragma once

#include <CL/cl.h>

#include <array>

namespace espgrade {

/// A single number stands for one dimension.
struct Extent {
    Extent(size_t across, size_t down = 1) : x(across), y(down) {}

    size_t x;
    size_t y;
};

/// The work-groups of a launch, and the work-items of each.
struct Launch {
    Extent groups;
    Extent items;
};

inline size_t groups_for(size_t count, size_t each) { return (count + each - 1) / each; }

/// The arguments have to have exactly the kernel's types. The harness reports a call that fails.
template <class... Arguments>
void launch(cl_command_queue queue, cl_kernel kernel, Launch shape, Arguments... arguments) {
    cl_uint index = 0;
    (clSetKernelArg(kernel, index++, sizeof(Arguments), static_cast<const void*>(&arguments)), ...);
    const std::array local{shape.items.x, shape.items.y};
    const std::array global{shape.groups.x * local[0], shape.groups.y * local[1]};
    clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global.data(), local.data(), 0, nullptr,
                           nullptr);
}

} // namespace espgrade
