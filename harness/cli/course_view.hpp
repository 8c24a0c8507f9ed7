#pragma once

#include "harness/cli/commands.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_state.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/dispatch/pending.hpp"
#include "harness/grading/effects.hpp"

namespace espgrade {

/// Says which device counts, if `after` has the assignment's first real results and nothing chose
/// it.
void tell_of_first_device(const History& before, const History& after,
                          const Assignment& assignment);

/// The course's settings, with what the command line replaces in them. Throws an InputError.
Course course_named_by(const ViewOptions& options);

enum class CourseUse : std::uint8_t { reading, writing };

/// A course as it stands. For writing, it holds the course's lock. Throws an InputError or a
/// StoreError.
struct CourseView {
    explicit CourseView(const ViewOptions& options, CourseUse use = CourseUse::reading);

    /// The assignment that the command line names, or else the only one. Throws an InputError that
    /// lists them.
    [[nodiscard]] const AssignmentState& one() const { return state.chosen(named); }
    /// Whether there are several assignments, and the command line names none.
    [[nodiscard]] bool is_whole_course() const { return named.empty() && course.has_several(); }
    /// one(), or all of them for the whole course.
    [[nodiscard]] std::span<const AssignmentState> covered() const {
        return state.covered_by(named);
    }
    [[nodiscard]] CourseFolder folder_of(const AssignmentState& own) const {
        return {folder, course, own.assignment, own.store};
    }
    /// By id, name or e-mail address. Throws an InputError.
    [[nodiscard]] const CourseRow& row_named(const std::string& student) const;

    /// Throws an InputError if `output` is one of the course's own files.
    void require_unrelated(const fs::path& output) const;
    /// Tells of outdated results, other devices and stale records.
    void warn() const;
    /// Names those of a list's students who were dropped, as the list does not bring them back.
    void warn_of_dropped(const Words& students) const;
    /// Whose points have changed since the view was opened. Empty if nobody's have.
    [[nodiscard]] std::string changes_since() const {
        return point_changes(state, {course, state.store});
    }

    fs::path folder;
    std::string named; ///< The assignment on the command line, if any.
    std::optional<FileLock> lock;
    CourseState state;
    const Course& course = state.course;
};

} // namespace espgrade
