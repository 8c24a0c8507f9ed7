// What an instructor should know about the standings, though it changes no points.
#pragma once

#include "leaderboard/rubric/standings.hpp"

namespace espgrade {

/// For each override that the student has outgrown, for overrides and exams above a maximum that
/// has since been lowered, and for bonus rules that have changed since the freeze.
std::vector<std::string> stale_record_warnings(const Standings& standings, const Rubric& rubric);

/// Empty unless one entrant is so far ahead that the capped rule would give a classmate much more.
std::string capped_rule_advice(const Standings& standings);

/// Empty unless something has been timed, and nobody is fast enough for any efficiency points.
std::string threshold_advice(const Standings& standings, const Rubric& rubric);

/// Adds the warnings about one student's exam and grade. stale_record_warnings has them too, if the
/// standings have grades.
void warn_of_outcome(const StudentOutcome& row, const GradeRules& rules,
                     std::vector<std::string>& warnings);

/// One for each part whose latest marks have yet to be released. They are among the above too.
std::vector<std::string> held_mark_warnings(const Standings& standings);

} // namespace espgrade
