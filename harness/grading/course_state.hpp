// A whole course at one moment: its settings, its stored facts, and the points that follow.
#pragma once

#include "harness/course/course.hpp"
#include "harness/grading/result_lookup.hpp"
#include "leaderboard/rubric/course_totals.hpp"

namespace espgrade {

struct AssignmentState {
    const Course& course;
    const Assignment& assignment;
    mutable Store store;
    History history;
    SlipLedger earlier_slip_days{}; ///< What the assignments before it have taken.
    Standings standings{};
    SubmissionsByStudent submissions{};

    /// Null for someone who is not in the course.
    [[nodiscard]] const Standing* row_of(const std::string& student) const;
    /// For pages, as a student who is not on a roster has no line until their first hand-in.
    [[nodiscard]] Standing row_or_blank(const std::string& student) const {
        const Standing* row = row_of(student);
        return row != nullptr ? *row : blank_row(assignment.rubric.parts);
    }
    /// By id, name or e-mail address. Throws an InputError.
    [[nodiscard]] const Standing& row_named(const std::string& typed) const;
    [[nodiscard]] std::span<const SubmissionHistory* const>
    submissions_of(const std::string& student) const;
    [[nodiscard]] ResultLookup results_for(Reader reader) const {
        return {store, assignment, history, reader};
    }
    /// Staff see every assignment, and students only those that have opened.
    [[nodiscard]] bool is_visible_to(Reader reader) const {
        return reader == Reader::staff || assignment.rubric.is_open_at(history.read_at);
    }
    /// The standings that another history of this assignment gives.
    [[nodiscard]] Standings standings_with(const History& other) const;
};

/// Shows one assignment's results from another device than the one that counts.
struct DeviceChoice {
    std::string assignment; ///< Empty for the only one.
    std::string device;     ///< A part of its name. Empty for the usual one.
};

class CourseState {
public:
    /// Throws an InputError or a StoreError.
    CourseState(Course settings, const Store& opened, const DeviceChoice& choice = {});
    CourseState(const CourseState&) = delete;
    CourseState& operator=(const CourseState&) = delete;

    /// See Course::chosen.
    [[nodiscard]] const AssignmentState& chosen(std::string_view name) const;
    /// The assignment of that name, or all of them for an empty one. Throws an InputError.
    [[nodiscard]] std::span<const AssignmentState> covered_by(std::string_view name) const {
        return name.empty() ? std::span(assignments) : std::span(&chosen(name), 1);
    }
    /// The one among covered_by(name) that has the submission. Throws an InputError.
    [[nodiscard]] const AssignmentState& with_submission(SubmissionId submission,
                                                         const std::string& name) const;
    /// Null if the course's settings no longer have that assignment.
    [[nodiscard]] const AssignmentState* numbered(AssignmentId number) const;
    [[nodiscard]] std::size_t index_of(const AssignmentState& own) const {
        return static_cast<std::size_t>(&own - assignments.data());
    }
    /// Every assignment knows the same students, so any serves for what concerns them all.
    [[nodiscard]] const AssignmentState& any() const { return assignments.front(); }
    /// Null for someone who is not in the course.
    [[nodiscard]] const CourseRow* row_of(const std::string& student) const;
    /// A sentence for each assignment whose work is stored, but which the settings no longer have.
    [[nodiscard]] Words lost_assignments() const;

    const Course course;
    mutable Store store; ///< That of the whole course.
    std::vector<AssignmentState> assignments;
    CourseTotals totals;
};

/// What the assignments before this one have taken of each student's slip days.
SlipLedger slip_days_before(const Assignment& assignment, const Course& course, const Store& store);

} // namespace espgrade
