// Requests for a regrade.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

/// The student's requests in the assignment, with their answers. A student also gets the form for
/// a new one, and staff a form for each answer.
std::string own_requests_html(const std::string& student, const AssignmentState& own,
                              const Exchange& exchange);

} // namespace espgrade
