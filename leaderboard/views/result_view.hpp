// One result, for a terminal, a script or a browser.
#pragma once

#include "leaderboard/records/result.hpp"
#include "leaderboard/views/points_view.hpp"
#include "leaderboard/views/slice_view.hpp"

#include <string>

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

/// A hand-in that failed after the one that counts.
struct LaterFailure {
    std::string heading;
    Result result;
};

/// What a page says around a result.
struct PageContext {
    std::string title;
    std::string remark{};
    std::vector<PointsLine> points{};
    std::string history{};
    std::optional<LaterFailure> later_failure{};
};

/// Their points with the reasons, and all that has happened to them.
PageContext student_context(const Standing& row, const Standings& standings, const Rubric& rubric,
                            const History& history,
                            std::span<const SubmissionHistory* const> submissions);

/// All of a result's page but its title. It shows no flags.
std::string result_html(const Result& result, const PageContext& context);
/// It needs no other file.
std::string result_page(const Result& result, const PageContext& context);

} // namespace espgrade
