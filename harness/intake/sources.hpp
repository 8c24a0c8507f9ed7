#pragma once

#include "harness/course/course.hpp"
#include "harness/intake/file_tree.hpp"
#include "harness/intake/own_headers.hpp"
#include "leaderboard/records/result.hpp"

namespace espgrade {

/// The solution among one student's files, with the headers that it includes. Throws an InputError
/// if there is none, or if it is unclear which file is meant.
Sources find_sources(const FileTree& files, const Task& task, const SolutionForm& form);

/// The other files that define the task's function, unless they are copies or the skeleton.
Words passed_over_files(const FileTree& files, const Sources& chosen, const Task& task,
                        const SolutionForm& form);

/// A file that the user named, with the headers that it includes, and an OpenCL kernel's host code.
/// If `task` takes several source files, those beside it come along.
Sources read_sources(const fs::path& file, const Task* task = nullptr);

/// Outside the folder of a hand-in lie the classmates' files, which it must not include.
enum class HeaderReach : std::uint8_t { own_folder, anywhere };
SourcesWithHeaders read_with_headers(const fs::path& file, HeaderReach reach,
                                     const Task* task = nullptr);

/// Whether they define the task's function, and are more than the starter kit's skeleton.
bool holds_solution(const Sources& sources, const Task& task, Track track);

Submission make_submission(std::string student, Sources sources, UnixTime received_at);

} // namespace espgrade
