#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

using SubmissionsByStudent = std::map<std::string, std::vector<const SubmissionHistory*>>;
SubmissionsByStudent submissions_by_student(const History& history);

/// Each of a student's submissions, with every result that it has had.
std::string submissions_text(std::span<const SubmissionHistory* const> submissions,
                             const Standing& row, const Rubric& rubric);

/// Empty unless the student has several exam results.
std::string exams_text(const History& history, const std::string& student);

/// The decisions that concern a student; or all, for an empty id.
std::string decisions_text(const History& history, const std::string& student,
                           const Calendar& calendar);

/// A line for each import, with the number that `withdraw` takes.
std::string imports_text(const History& history, const Calendar& calendar);

/// "the working deadline of s1 is 2027-03-01 23:59:59 CET"
std::string describe(const Decision& decision, const Calendar& calendar);

} // namespace espgrade
