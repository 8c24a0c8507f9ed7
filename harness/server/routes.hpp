// Every route's function. The table in service.cpp gives their paths, and who may use them.
#pragma once

#include "harness/server/exchange.hpp"

namespace espgrade {

// api.cpp
HttpResponse post_submission(const Exchange& exchange);
HttpResponse post_trial(const Exchange& exchange);
HttpResponse post_profile(const Exchange& exchange);
HttpResponse get_submission(const Exchange& exchange);
HttpResponse get_status(const Exchange& exchange);
HttpResponse get_assignments(const Exchange& exchange);
HttpResponse get_assignment(const Exchange& exchange);
HttpResponse get_kit(const Exchange& exchange);
HttpResponse get_health(const Exchange& exchange);

// pages/login_pages.cpp
/// What someone sees who has to log in. `problem` may be empty.
HttpResponse login_page(const Exchange& exchange, const std::string& problem);
HttpResponse log_in(const Exchange& exchange);
HttpResponse log_out(const Exchange& exchange);
HttpResponse make_own_token(const Exchange& exchange);

// pages/student_pages.cpp
/// The list of assignments, or the student's points in the one that the query names.
HttpResponse home_page(const Exchange& exchange);
/// The same two, as staff see them.
HttpResponse student_page(const Exchange& exchange);

// pages/workplace_page.cpp
HttpResponse workplace_page(const Exchange& exchange);

// pages/editor_forms.cpp
HttpResponse save_draft(const Exchange& exchange);
HttpResponse hand_in_by_form(const Exchange& exchange);
HttpResponse try_by_form(const Exchange& exchange);
HttpResponse profile_by_form(const Exchange& exchange);

// pages/history_pages.cpp
HttpResponse history_page(const Exchange& exchange);
HttpResponse comparison_page(const Exchange& exchange);

// pages/ranking_pages.cpp
HttpResponse ranking_page(const Exchange& exchange);
HttpResponse ranking_json(const Exchange& exchange);
HttpResponse ranking_csv(const Exchange& exchange);

// pages/request_pages.cpp
HttpResponse ask_for_regrade(const Exchange& exchange);
HttpResponse requests_page(const Exchange& exchange);
HttpResponse answer_request(const Exchange& exchange);

// pages/decision_pages.cpp
HttpResponse decisions_page(const Exchange& exchange);
/// The form for one decision.
HttpResponse decision_page(const Exchange& exchange);
/// Shows the decision's effect, or stores it once that is confirmed.
HttpResponse post_decision(const Exchange& exchange);

// pages/marking_pages.cpp
/// How far the marking of each manual part has come.
HttpResponse marking_page(const Exchange& exchange);

// pages/report_view.cpp
/// A report that came with a course system's download, or by mail.
HttpResponse stored_report(const Exchange& exchange);

// pages/mark_page.cpp
/// One student's or team's work, with the form for its mark.
HttpResponse mark_page(const Exchange& exchange);
HttpResponse post_mark(const Exchange& exchange);

// pages/receipt_pages.cpp
HttpResponse receipt_page(const Exchange& exchange);
/// One file of a hand-in, as it was sent.
HttpResponse sent_file(const Exchange& exchange);
/// A profile for Nsight Compute's own viewer.
HttpResponse ncu_report(const Exchange& exchange);

// pages/staff_pages.cpp
HttpResponse queue_page(const Exchange& exchange);
HttpResponse overview_page(const Exchange& exchange);
HttpResponse students_page(const Exchange& exchange);
/// One of compare50's.
HttpResponse copies_page(const Exchange& exchange);

} // namespace espgrade
