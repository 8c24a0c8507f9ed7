// A student's private page, and the page of a single result.
#pragma once

#include "leaderboard/views/changes_view.hpp"
#include "leaderboard/views/history_view.hpp"
#include "leaderboard/views/result_view.hpp"
#include "leaderboard/views/source_view.hpp"

namespace espgrade {

struct ShownResult {
    Result result;
    std::string heading{}; ///< Which hand-in it is of.
    Listing source{};
};

struct ShownChanges {
    std::string heading;
    std::vector<ChangedFile> files;
};

/// A submission with the staff's comments at its lines.
struct CommentedCode {
    std::string heading;
    Listing source;
};

struct ResultPage {
    std::string title;
    /// A hand-in that failed after the one that counts comes before it.
    std::vector<ShownResult> results;
    std::string remark{};
    std::string next_step{};
    std::vector<std::string> comments{};
    std::vector<PointsLine> points{};
    std::optional<ShownChanges> changes{};
    StudentHistory history{};
    std::vector<std::string> for_staff{}; ///< Notes and flags.
    std::string missing_files{};          ///< A sentence, if the assignment still lacks some.
    std::string anchor{}; ///< Starts the ids of its lines, where a page has several assignments.
    std::string report_address{}; ///< Of Nsight Compute's report, if the result's profile has one.
    std::string short_points{}; ///< HTML that stands after the cases, for a page without `points`.
    bool folds_code = false;    ///< The page has the code in an editor already.
    std::vector<CommentedCode> commented{};
};

/// "Jan Novák (1001)"
std::string title_of(const Person& person);
/// Names their team and its other members; empty if they work alone.
std::string team_remark(const Person& person, const History& history);
/// What the student should do about `latest`, the result that their page leads with.
std::string next_step(const Result& latest, const Standing& row, const Standings& standings,
                      const Rubric& rubric);

/// All of the page but its title. A result's own flags are never shown.
std::string result_html(const ResultPage& page);
/// It needs no other file.
std::string result_page(const ResultPage& page);

} // namespace espgrade
