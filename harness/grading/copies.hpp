// Looks for copied code with compare50, which is a program of its own.
#pragma once

#include "harness/course/course.hpp"
#include "leaderboard/records/copy_search.hpp"

namespace espgrade {

/// In the course's folder. It holds the assignment's last search, with compare50's pages.
std::string copies_folder_of(const Assignment& assignment);

struct WorkToCompare {
    std::string label;
    SubmissionId submission =
        0; ///< 0 for an earlier year's, which is compared only with this year's.
    std::vector<Sources> hand_ins;
};

/// Throws a MachineError that says how to install it.
fs::path compare50_program();

/// Replaces the last search in `folder`. Throws a MachineError.
CopySearch search_for_copies(const std::vector<WorkToCompare>& works, const Assignment& assignment,
                             const fs::path& folder, int most_pairs, SubmissionId last_submission);

/// Empty if there has been none, or if its record is damaged.
std::optional<CopySearch> last_copy_search(const fs::path& folder);

} // namespace espgrade
