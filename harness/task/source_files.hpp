// What the files of a solution are to its task.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

/// A file that only declares or calls the function does not define it.
bool defines_function(std::string_view source, std::string_view name);

/// The same for the task's function, in the file's language.
bool defines_solution(const SourceFile& file, const Task& task);

/// Whether the file has a `main`, and calls the task's function.
bool is_test_program(std::string_view source, const Task& task);

/// Whether they have to be compiled anew for each set of the task's macros.
bool uses_macros(const Task& task, const Sources& sources);

/// Whether a file of this name could be compiled beside the solution.
bool may_be_further_source(const fs::path& file, const Task& task, Track track);

/// The names of the files that are compiled by themselves and linked with the solution: all source
/// files that no other one includes. Empty unless the task takes several.
Words further_sources(const Sources& sources, const Task& task, Track track);

} // namespace espgrade
