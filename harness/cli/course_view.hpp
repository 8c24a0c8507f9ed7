#pragma once

#include "harness/cli/commands.hpp"
#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// Those that count: of the frozen ranking, the course's machines, or else the grading
/// device. `device` picks another by a part of its name. Throws an InputError.
Standings current_standings(const History& history, const Course& course,
                            const std::string& device);

void tell_of_other_devices(const History& history, const Standings& standings);

/// A course as it stands, for the commands that show it. Throws an InputError or a StoreError.
struct CourseView {
    explicit CourseView(const ViewOptions& options);

    /// By id, name or e-mail address. Throws an InputError.
    [[nodiscard]] const Standing& row_of(const std::string& student) const;
    /// Of the submission that stands for the student.
    Result result_of(const Standing& row);
    /// Throws an InputError if `output` is one of the course's own files.
    void require_unrelated(const fs::path& output) const;
    /// Tells of outdated results, other devices and outgrown overrides.
    void warn() const;

    fs::path folder;
    Course course;
    Store store;
    History history;
    Standings standings;
};

} // namespace espgrade
