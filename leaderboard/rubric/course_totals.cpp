#include "leaderboard/rubric/course_totals.hpp"

#include <algorithm>

namespace espgrade {

CourseTotals course_totals(std::vector<CountedAssignment> assignments, const GradeRules& grades,
                           const History& history) {
    CourseTotals totals{std::move(assignments), grades, history.read_at};
    std::map<std::string_view, CourseRow> by_student;
    for (const CountedAssignment& assignment : totals.assignments) {
        for (const Standing& own : assignment.standings->rows) {
            by_student[own.student()].work.push_back(&own);
        }
    }
    for (auto& [student, row] : by_student) {
        row.person = row.work.front()->person;
        if (const auto attempts = history.exams.find(row.student());
            attempts != history.exams.end()) {
            row.exam = attempts->second.back();
        }
        row.slip_days_left = totals.slip_days();
        WeightedPoints sums;
        for (std::size_t i = 0; i < totals.assignments.size(); ++i) {
            const Standing& own = *row.work.at(i);
            const Rubric& rubric = *totals.assignments[i].rubric;
            add_points(own, rubric, totals.made_at, sums);
            row.slip_days_left -= own.slip_days;
            if (rubric.weight > 0 && rubric.is_open_at(totals.made_at)) {
                row.doubts.merge(own.all_doubts());
            }
        }
        row.provisional = !sums.is_final;
        if (sums.is_known) {
            row.total = round_points(sums.project + sums.bonus + row.counted_exam());
        }
        row.conclude(sums, grades);
        totals.rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(totals.rows, std::greater{}, &CourseRow::total);
    return totals;
}

} // namespace espgrade
