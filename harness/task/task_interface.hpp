// The part of task.toml that describes the student's function: its parameters and its buffers.
#pragma once

#include "harness/support/toml_section.hpp"
#include "harness/task/formula.hpp"
#include "harness/task/task.hpp"

namespace espgrade {

void read_interface(TomlSection& root, Task& task);

/// Reads a text that goes into generated code, a path or a line of output.
void read_matching(TomlSection& section, std::string_view key, std::string& text,
                   const char* pattern, std::string_view wanted);

/// Refuses it unless it is a formula over the task's parameters and `names`.
void require_formula(TomlSection& section, std::string_view key, const std::string& formula,
                     const Task& task, NamedValues names = {});

} // namespace espgrade
