// The pages about a course of several assignments as a whole: the staff's, and one student's.
#pragma once

#include "leaderboard/site/overview.hpp"
#include "leaderboard/views/result_page.hpp"
#include "leaderboard/views/totals_view.hpp"

namespace espgrade {

/// Gives the address of a student's page, or of an assignment's.
using AddressOf = std::function<std::string(const std::string&)>;

/// A row for each student, with their points in every assignment.
std::string totals_html(const CourseTotals& totals, const AddressOf& to_student);

/// For staff. There are `findings` for each assignment, and `table` is
/// what totals_html gives.
Page course_overview(const std::string& title, const CourseTotals& totals,
                     std::span<const ClassFindings> findings, const AddressOf& to_assignment,
                     const std::string& table);

/// What one student's page says of the whole course.
struct CourseSummary {
    std::string remark;
    std::vector<std::string> comments;
    std::vector<std::string> for_staff;
    std::vector<PointsLine> points;
    std::map<std::string, std::string> addresses; ///< By the label of an assignment's line.
};

std::string summary_html(const CourseSummary& summary);

/// One assignment's part of a student's private page. Its id is `page.anchor`.
std::string section_html(const std::string& heading, const ResultPage& page);

} // namespace espgrade
