// For the host code of a task's OpenCL references.
#pragma once

#include <CL/cl.h>

#include <array>

namespace espgrade {

/// The work-groups of a launch along x and y, and the work-items of each.
struct Launch {
    std::array<size_t, 2> groups;
    std::array<size_t, 2> items;
};

inline size_t groups_for(size_t count, size_t each) { return (count + each - 1) / each; }

/// The arguments have to have exactly the kernel's types. The harness reports a call that fails.
template <class... Arguments>
void launch(cl_command_queue queue, cl_kernel kernel, Launch shape, Arguments... arguments) {
    cl_uint index = 0;
    (clSetKernelArg(kernel, index++, sizeof(Arguments), static_cast<const void*>(&arguments)), ...);
    const std::array global{shape.groups[0] * shape.items[0], shape.groups[1] * shape.items[1]};
    clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global.data(), shape.items.data(), 0, nullptr,
                           nullptr);
}

} // namespace espgrade
