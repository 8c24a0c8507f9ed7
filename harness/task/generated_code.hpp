// The C++ that follows from task.toml. Its #line marks send the compiler's errors back there.
#pragma once

#include "harness/task/task.hpp"

namespace espgrade {

/// Comes ahead of every solution: the interface, and the function that calls the solution.
constexpr const char* call_header_name = "espgrade_call.h";
/// What task.cpp and expected.cu include.
constexpr const char* problem_header_name = "problem.h";
/// With this macro, the call header also takes a function whose parameters have other types.
constexpr const char* converting_macro = "ESPGRADE_CONVERTS_ARGUMENTS";

/// The task's interface, after the definitions of types such as half that its buffers have.
std::string interface_header(const Task& task);

/// The call header, the problem header and the interface, by their names.
TaskFiles generated_headers(const Task& task, Track track);

/// A set-up function that does nothing. Empty if the task has none.
std::string empty_set_up(const TaskTrack& track);

/// A solution that compiles, includes no header, and does nothing.
Sources empty_sources(const Task& task, Track track);

/// What students start from: the task's own files, or else ones made from the signature.
Sources skeleton_sources(const Task& task, Track track, Language language = Language::cpp);
/// The files of the skeletons in all languages that an assignment takes.
Sources all_skeletons(const Task& task, const SolutionForm& form);

inline std::string solution_skeleton(const Task& task, Track track) {
    return skeleton_sources(task, track).front().text;
}

} // namespace espgrade
