#pragma once

#include "harness/intake/tables/canvas_columns.hpp"
#include "harness/intake/tables/student_table.hpp"
#include "leaderboard/exports/exported_points.hpp"

namespace espgrade {

struct FilledTemplate {
    std::string bytes;
    std::vector<std::string> warnings;
    bool has_feedback = false;
    std::vector<std::string> students{}; ///< Of its rows.
    std::vector<std::string> choices{}; ///< A sentence for each column that was found by its title.
};

/// Writes points into the course system's own file, and leaves every other byte as it was. For
/// Canvas, `column` is a part of the assignment's title. `feedback` is by student,
/// for Moodle's column of that name. Throws an InputError.
FilledTemplate fill_template(const fs::path& path, const std::string& encoding, Dialect dialect,
                             const std::string& column, const ExportedPoints& exported,
                             const Roster& known,
                             const std::map<std::string, std::string>& feedback = {});

/// Fills the column of each assignment in Canvas's gradebook, and warns of those that have none.
/// Throws an InputError.
FilledTemplate
fill_gradebook(const fs::path& path, const std::string& encoding,
               std::span<const std::pair<GradebookEntry, ExportedPoints>> assignments,
               const Roster& known);

} // namespace espgrade
