// What the pages about one student's assignment share.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

/// Each address is relative to the site's folder.
struct AssignmentLinks {
    /// `student` is the visitor, or the one whom staff are looking at.
    AssignmentLinks(const std::string& student, const AssignmentState& own,
                    const Exchange& exchange);

    std::string query; ///< Names the assignment, and for staff the student.
    std::string workplace;
    std::string points;
    std::string history;
};

/// The title, the next deadline, and tabs for the assignment's pages. `current` is a tab's label.
std::string assignment_header(const std::string& student, const AssignmentState& own,
                              const Exchange& exchange, std::string_view current);

/// A large number above its label.
struct Figure {
    std::string number;
    std::string label;
};

std::string figures_html(const std::vector<Figure>& figures);
/// The points of each part, and the rank.
std::vector<Figure> point_figures(const Standing& row, const Assignment& assignment);

/// "The working deadline is 2027-03-21 23:59:59 CET, in 3 days." Empty if none is to come.
std::string next_deadline_text(const Standing& row, const Exchange& exchange);
/// "21 Mar 17:05", in the course's time zone.
std::string short_time(UnixTime time, const Exchange& exchange);

} // namespace espgrade
