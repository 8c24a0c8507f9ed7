// One result, for a terminal or a script.
#pragma once

#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/slice_view.hpp"

namespace espgrade {

/// What a speed would earn, for a result that is not stored.
struct ExpectedPoints {
    RatedSpeed rated;
    Rubric rubric;
    /// It was not measured on the grading device.
    bool is_estimate = true;
};

std::string result_text(const Result& result, Colour colour);
std::string result_json(Result result, std::string_view unit,
                        const std::optional<ExpectedPoints>& outlook);

/// The result as a student may see it, since flags name classmates.
Result without_flags(Result result);

std::string label_of(const Note& note);
std::vector<Note> most_important_first(std::vector<Note> notes);
/// The most important first. A profile shows the hints itself, as its advice.
std::vector<Note> notes_to_list(const Result& result);
/// What it was judged on and with; printable.
std::string machine_line(const Result& result);

} // namespace espgrade
