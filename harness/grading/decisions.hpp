// Checks and stores the staff's decisions. The commands and the site both go through here.
#pragma once

#include "harness/grading/course_state.hpp"
#include "harness/support/file_lock.hpp"

namespace espgrade {

/// A decision as it was typed. Each kind uses only the fields that it needs.
struct DecisionRequest {
    DecisionKind kind = DecisionKind::freeze;
    std::string student;
    std::int64_t number = 0; ///< A submission's or a decision's.
    std::string part;
    std::string value; ///< A time, points, a check, a text, or the student to merge into.
    std::string reason;
    bool force = false;     ///< Freeze even before the bonus deadline.
    std::string assignment; ///< Empty unless one was named.
    /// For `receive`: work that came by mail. Without it, submission `number` gets the time.
    std::optional<Submission> work;
};

struct CheckedDecision {
    const AssignmentState& own; ///< The assignment that it is about.
    Decision decision;          ///< It has an id only if it is stored already.
    std::optional<Submission> new_work;
    bool is_for_whole_course = false;
    std::string description{}; ///< "s1 is out of the ranking"
};

/// Warnings go to `notify`. Throws an InputError if the decision cannot be made.
CheckedDecision check_decision(const DecisionRequest& request, const CourseState& state,
                               const Notify& notify);
/// Returns the decision's number. `connection` may be that of any assignment.
DecisionId store_decision(const CheckedDecision& checked, const Store& connection,
                          const std::string& author);

// Each of these reads one typed value, or throws an InputError that says what is allowed.
const Part& part_named(const std::string& name, const Rubric& rubric);
const Part& manual_part(const std::string& name, const Rubric& rubric);
/// From 0 to the part's most, with one decimal.
double typed_points(const std::string& text, const Part& part);
std::string remark_text(const std::string& typed);
/// It may be empty. Line ends become spaces, as it is shown within a sentence.
std::string mark_comment(const std::string& typed);

Words waivable_checks(const Assignment& assignment);
// For work that staff record by hand, with `grade` or on the site.
/// Whether the course has that submission, with the same time if one is given.
bool is_recorded_already(const Submission& work, const History& history, const Rubric& rubric);
std::string after_freeze_advice(const std::string& student);
/// The stored submission again, with a time that replaces what a course system said.
Submission with_corrected_time(const SubmissionHistory& stored, UnixTime time);

} // namespace espgrade
