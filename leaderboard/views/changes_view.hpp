// What differs between two hand-ins.
#pragma once

#include "leaderboard/records/result.hpp"
#include "leaderboard/views/slice_view.hpp"

namespace espgrade {

struct ChangedLine {
    char sign = ' '; ///< As in a unified diff: '-', '+', or a space for a line that has stayed.
    std::size_t before = 0; ///< How many lines of the old file, and of the new, lie above it.
    std::size_t after = 0;
    std::string text;
};

struct ChangedFile {
    std::string name;
    std::vector<std::vector<ChangedLine>> hunks; ///< None if it is too long to compare.
};

/// The two solutions are compared whatever their names, and headers by their names.
std::vector<ChangedFile> changes_between(const Sources& before, const Sources& after,
                                         std::size_t most_lines);

/// A unified diff.
std::string diff_text(const std::vector<ChangedFile>& changes, Colour colour);
std::string diff_html(const std::vector<ChangedFile>& changes);

} // namespace espgrade
