#include "leaderboard/rubric/final_grade.hpp"

#include <algorithm>
#include <cmath>

namespace espgrade {

double round_points(double points) {
    // Binary fractions can leave a half just short of 0.5, and it must still round up.
    constexpr double hair = 1e-9;
    return std::floor(points * 10 + 0.5 + hair) / 10;
}

std::optional<FinalGrade> final_grade(double project, double bonus, std::optional<double> exam,
                                      Completion completion, const GradeRules& rules) {
    const bool is_colloquium = completion == Completion::colloquium;
    if (!is_colloquium && !exam && rules.exam_points > 0) {
        return std::nullopt;
    }
    const double base = project + (is_colloquium ? 0 : exam.value_or(0));
    if (rules.bands.empty()) {
        return FinalGrade{"", true, round_points(base + bonus)};
    }
    const auto whole = [](double points) { return std::floor(round_points(points) + 0.5); };
    if (whole(base) < (is_colloquium ? rules.colloquium_points : rules.bands.back().least_points)) {
        return FinalGrade{is_colloquium ? "fail" : rules.failing, false, round_points(base)};
    }
    const auto band = std::ranges::find_if(
        rules.bands, [&](const GradeBand& one) { return whole(base + bonus) >= one.least_points; });
    return FinalGrade{is_colloquium ? "pass" : band->name, true, round_points(base + bonus)};
}

void StudentOutcome::conclude(const WeightedPoints& sums, const GradeRules& rules) {
    const Completion completion = person.completion.value_or(Completion::exam);
    const auto passes_with = [&](double project, std::optional<double> exam_points) {
        return final_grade(project, 0, exam_points, completion, rules)
            .value_or(FinalGrade{})
            .passes;
    };
    const std::optional<FinalGrade> so_far =
        final_grade(sums.project, sums.bonus, exam, completion, rules);
    const bool fails = so_far && !so_far->passes;
    awaits_opening = sums.awaits_opening;
    can_still_pass = fails && passes_with(sums.within_reach, exam);
    lacks_assignments = fails && !passes_with(sums.most, rules.exam_points);
    if (sums.is_known && sums.is_final && !can_still_pass && !lacks_assignments) {
        grade = so_far;
    }
}

} // namespace espgrade
