#pragma once

#include "harness/intake/layouts.hpp"
#include "harness/intake/sources.hpp"

namespace espgrade {

struct HandIn {
    std::string student;
    Sources sources{};    ///< Empty if none could be had.
    std::string origin{}; ///< The file or folder that bears their name.
    /// The latest time of their files in the download. Times inside their own archives could be
    /// forged.
    UnixTime modified_at = 0;
    Punctuality punctuality = Punctuality::unstated;
    std::string problem{}; ///< Why there are no sources.
    /// Set if no solution could be picked, but the files may hold one. It tells this hand-in from
    /// the student's others.
    std::string files_digest{};
    Words passed_over{};    ///< Files with another solution.
    std::string known_as{}; ///< See Attribution.
    Words file_names{};     ///< See Submission.
    Sources reports{};      ///< See Submission.
};

struct FoundHandIns {
    std::vector<HandIn> hand_ins;
    /// A file that may be any of several students' is here once for each of them.
    std::vector<HandIn> unclaimed;
    std::vector<std::string> skipped; ///< Each with its reason.
};

/// Each path is a class, as a folder or an archive, or one student's folder, archive or file.
/// Throws an InputError if one is unreadable or holds no solution at all.
FoundHandIns collect_hand_ins(const std::vector<fs::path>& paths, const Matching& matching);

/// All paths together are that student's work, whatever their names. Throws an InputError unless
/// they hold one solution.
FoundHandIns hand_in_of(const std::string& student, const std::vector<fs::path>& paths,
                        const Matching& matching);

} // namespace espgrade
