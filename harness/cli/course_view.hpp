#pragma once

#include "harness/cli/commands.hpp"
#include "harness/course/course.hpp"
#include "harness/grading/course_standings.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/grading/result_lookup.hpp"

namespace espgrade {

void tell_of_other_devices(const History& history, const Standings& standings);

/// Says which device counts, if `after` has the course's first real results and nothing chose it.
void tell_of_first_device(const History& before, const History& after,
                          const Assignment& assignment);

/// course.toml, with what the command line replaces in it. The course's database is converted by
/// its rubric, if need be. Throws an InputError or a StoreError.
Course course_named_by(const ViewOptions& options);

enum class CourseUse : std::uint8_t { reading, writing };

/// A course as it stands. For writing, it holds the course's lock. Throws an InputError or a
/// StoreError.
struct CourseView {
    explicit CourseView(const ViewOptions& options, CourseUse use = CourseUse::reading);

    /// By id, name or e-mail address. Throws an InputError.
    [[nodiscard]] const Standing& row_of(const std::string& student) const;
    ResultLookup results_for(Reader reader) { return {store, course.assignment, history, reader}; }
    /// Throws an InputError if `output` is one of the course's own files.
    void require_unrelated(const fs::path& output) const;
    /// Tells of outdated results, other devices and stale records.
    void warn() const;
    /// Names those of a list's students who were dropped, as the list does not bring them back.
    void warn_of_dropped(const Words& students) const;
    /// Prints whose points an import has changed, if anyone's. `after` is the history with it.
    void print_point_changes(const History& after) const;

    fs::path folder;
    std::optional<FileLock> lock;
    Course course;
    Store store;
    History history;
    Standings standings;
};

} // namespace espgrade
