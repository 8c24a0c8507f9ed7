// A program can put its inputs into its output, its wrong values and its error messages. So all
// such details on a student's page come from a second run, on the public inputs.
#pragma once

#include "harness/course/assignment.hpp"

namespace espgrade {

/// Whether a run on the public inputs could show what has to be left out of this result.
bool needs_public_run(const Result& graded);

/// Job::only_cases for that run.
std::vector<Case> cases_for_public_run(const Result& graded, const Assignment& assignment);

/// The verdict, the failing case and the speed of `graded`, with the details of `in_public`. The
/// verdicts of cases that earn points by themselves are kept too.
Result without_secret_inputs(Result graded, const std::optional<Result>& in_public,
                             const Rubric& rubric);

} // namespace espgrade
