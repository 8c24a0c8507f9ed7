#include "leaderboard/rubric/final_grade.hpp"

#include <cmath>

namespace espgrade {

std::optional<FinalGrade> final_grade(double project, double bonus, std::optional<double> exam,
                                      Completion completion, const Rubric& rubric) {
    const bool is_colloquium = completion == Completion::colloquium;
    if (!is_colloquium && !exam) {
        return std::nullopt;
    }
    const auto whole = [](double points) { return std::floor(round_points(points) + 0.5); };
    const double base = project + (is_colloquium ? 0 : exam.value_or(0));
    if (whole(base) < (is_colloquium ? rubric.colloquium_points : rubric.bands.back())) {
        return FinalGrade{is_colloquium ? "fail" : "F", false, round_points(base)};
    }
    const auto better_bands = std::ranges::count_if(
        rubric.bands, [&](double least) { return whole(base + bonus) < least; });
    return FinalGrade{is_colloquium ? "pass" : band_names.at(better_bands), true,
                      round_points(base + bonus)};
}

} // namespace espgrade
