// A task as the OpenCL track has it. A solution there is a kernel's file and the host's.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

/// Why the task cannot have this track, or nothing.
std::string obstacle_to_opencl(const Task& task);

/// One of the task's functions with a queue and a program in front, and a cl_mem for each pointer
/// to the device's memory.
TaskFunction opencl_function(const Task& task, TaskFunction function);

/// A kernel with the task's parameters, and host code that launches one work-item of it.
Sources opencl_skeleton(const Task& task);

/// For clBuildProgram. `macros` are a case's, and `code` is the kernel with its headers.
std::string opencl_build_options(const Task& task, const Words& flags, std::string_view macros,
                                 std::string_view code);

} // namespace espgrade
