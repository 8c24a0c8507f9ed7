#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

/// For staff: the decisions about one student, each with its author and a link that withdraws it.
std::string own_decisions_html(const std::string& student, const AssignmentState* own,
                               const Exchange& exchange);

} // namespace espgrade
