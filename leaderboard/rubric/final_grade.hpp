#pragma once

#include "leaderboard/records/roster.hpp"
#include "leaderboard/rubric/rubric.hpp"

namespace espgrade {

struct FinalGrade {
    std::string word; ///< "A" to "F"; for a colloquium, "pass" or "fail".
    bool passes = false;
    /// What the word goes by: the bonus is in it only for one who passes without.
    double points = 0;
};

/// `project` is the working and the efficiency points. Empty while an exam is to be sat.
std::optional<FinalGrade> final_grade(double project, double bonus, std::optional<double> exam,
                                      Completion completion, const Rubric& rubric);

} // namespace espgrade
