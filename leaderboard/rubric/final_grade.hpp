// The course's rules for its one final grade.
#pragma once

#include "leaderboard/records/roster.hpp"

namespace espgrade {

struct GradeBand {
    std::string name;
    double least_points = 0;
};

struct GradeRules {
    double exam_points = 50; ///< 0 if the course has no exam.
    /// The passing grades, best first. Without any, the course gives points but no grades.
    std::vector<GradeBand> bands{{"A", 92}, {"B", 86}, {"C", 78}, {"D", 72}, {"E", 66}};
    std::string failing = "F";
    double colloquium_points = 50;
};

/// To one decimal, half up.
double round_points(double points);

struct FinalGrade {
    /// A band's name; for a colloquium, "pass" or "fail". Empty if the course gives no grades.
    std::string word;
    bool passes = false;
    /// The points that decide the grade. They include the bonus only if the student passes without
    /// it.
    double points = 0;
};

/// `project` is the points of all parts but the contests. Empty while an exam is still to be sat.
std::optional<FinalGrade> final_grade(double project, double bonus, std::optional<double> exam,
                                      Completion completion, const GradeRules& rules);

/// One student's points over all assignments, each times its weight.
struct WeightedPoints {
    double project = 0;      ///< All but the contests'.
    double bonus = 0;        ///< The contests'.
    double within_reach = 0; ///< `project`, if they earn all that is not yet due.
    double most = 0;         ///< `project`, for a student who earns everything.
    bool is_known = true;
    bool is_final = true;
    bool awaits_opening = false;
};

/// How the course ends for one student. What is not known is empty.
struct StudentOutcome {
    Person person;
    std::optional<double> exam;
    std::optional<FinalGrade> grade;
    bool provisional = false; ///< Whether any part has a doubt.
    /// The points so far fail, but work that is not yet due could make the student pass.
    bool can_still_pass = false;
    /// Not even all points would pass, so the course must have assignments still to come.
    bool lacks_assignments = false;
    bool awaits_opening = false; ///< An assignment that counts has yet to open.

    [[nodiscard]] const std::string& student() const { return person.student; }
    /// 0 before the exam, and for a student who finishes by colloquium.
    [[nodiscard]] double counted_exam() const {
        return person.completion == Completion::colloquium ? 0 : exam.value_or(0);
    }
    [[nodiscard]] std::string grade_word() const { return grade ? grade->word : ""; }
    /// Empty while there is no grade.
    [[nodiscard]] std::optional<bool> has_passed() const {
        if (!grade) {
            return std::nullopt;
        }
        return grade->passes;
    }

    /// Gives the grade, unless the points can still change it.
    void conclude(const WeightedPoints& sums, const GradeRules& rules);
};

} // namespace espgrade
