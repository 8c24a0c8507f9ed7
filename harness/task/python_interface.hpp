// A task's function as Python sees it. All of it follows from task.toml and the interface, so a
// task needs no Python of its own.
#pragma once

#include "harness/support/toml_section.hpp"
#include "harness/task/task.hpp"

namespace espgrade {

/// The generated file that tells harness/run/python/espgrade_host.py how to call a solution.
constexpr const char* python_call_file = "python/espgrade_call.py";
std::string python_call_code(const Task& task);

/// "def coulomb(atoms, nAtoms, gs, gSize, grid):". `function` is the task's, or its set-up.
std::string python_signature(const Task& task, const TaskFunction& function);

/// A sentence for each buffer and structure that the function gets, and for the value it returns.
Words python_argument_rules(const Task& task);

/// The task's own skeleton.py, or else one that is made from the signature.
std::string python_skeleton(const Task& task);

/// Why the task cannot be solved in Python. Empty if it can.
std::string obstacle_to_python(const Task& task);

/// Reads the key `languages` of a task or an assignment, if it is there.
void read_languages(TomlSection& root, const Task& task, Track track, Languages& languages);

} // namespace espgrade
