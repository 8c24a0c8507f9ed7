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
HttpResponse get_health(const Exchange& exchange);

// pages/login_pages.cpp
/// What someone sees who has to log in. `problem` may be empty.
HttpResponse login_page(const Exchange& exchange, const std::string& problem);
HttpResponse log_in(const Exchange& exchange);
HttpResponse log_out(const Exchange& exchange);
HttpResponse make_own_token(const Exchange& exchange);

// pages/student_pages.cpp
HttpResponse home_page(const Exchange& exchange);
HttpResponse hand_in_by_form(const Exchange& exchange);
HttpResponse try_by_form(const Exchange& exchange);
HttpResponse profile_by_form(const Exchange& exchange);

/// A student's own page, as staff see it.
HttpResponse student_page(const Exchange& exchange);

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
