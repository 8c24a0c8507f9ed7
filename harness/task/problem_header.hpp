// Generates problem.h, which joins a task's own code to its task.toml.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

std::string problem_header(const Task& task);

/// One line of generated code, whose errors the compiler reports at that line of task.toml.
std::string at_line(int line, std::string_view code);

} // namespace espgrade
