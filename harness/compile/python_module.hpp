// The compile stage of a hand-in in Python. It only reads the file, since the libraries compile
// the kernels when they are first called. judge/python_warm_up.hpp has them do that.
#pragma once

#include "harness/compile/backend.hpp"

namespace espgrade {

/// Checks the syntax and the imports. Throws a MachineError if this machine lacks Python, or one
/// of the python_libraries() that the file imports.
Build compile_python(const BuildOrder& order);

/// Gives a worker's job the environment and the folders that this code needs.
void prepare_for_python(const Platform& platform, const PythonCode& code, SandboxJob& job);

} // namespace espgrade
