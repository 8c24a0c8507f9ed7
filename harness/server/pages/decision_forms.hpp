// The site's form for each kind of decision, and the links that lead to them.
#pragma once

#include "harness/grading/decisions.hpp"
#include "harness/server/exchange.hpp"

namespace espgrade {

/// What the query or the posted form says. Throws a Refusal for an unknown kind.
DecisionRequest decision_request_in(const Exchange& exchange);

/// "Extend a deadline"
std::string_view decision_title(DecisionKind kind);
/// The form, filled in with the request's values.
std::string decision_form_html(const DecisionRequest& request, const Exchange& exchange);
/// The request as hidden fields, for the form that confirms it.
std::string hidden_decision_fields(const DecisionRequest& request, const Exchange& exchange);

/// Buttons for all that staff can decide about the student. `own` is null for the whole course.
std::string decision_links_html(const std::string& student, const AssignmentState* own);

} // namespace espgrade
