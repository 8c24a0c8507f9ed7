// One result, for a terminal, a script or a browser.
#pragma once

#include "leaderboard/records/result.hpp"
#include "leaderboard/rubric/rubric.hpp"
#include "leaderboard/views/slice_view.hpp"

#include <string>

namespace espgrade {

/// What a speed would earn, for a result that is not stored.
struct Outlook {
    Speed speed;
    double yardstick_speed = 0;
    Rubric rubric;
    /// It was not measured on the grading device.
    bool is_estimate = true;
};

std::string result_text(const Result& result, Colour colour);
std::string result_json(const Result& result, const std::optional<Outlook>& outlook);

/// A page that needs no other file. `preface` is plain text, shown as it is laid out.
std::string result_page(const Result& result, std::string_view title, std::string_view preface);

} // namespace espgrade
