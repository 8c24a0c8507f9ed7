// What a search for copied code has found. No points follow from it.
#pragma once

#include "leaderboard/records/feedback_json.hpp"
#include "leaderboard/records/result.hpp"

namespace espgrade {

struct ComparedWork {
    std::string label;
    SubmissionId submission = 0; ///< 0 for an earlier year's.
    int percent = 0;             ///< Of its code, which the other has too.
};

struct ClosePair {
    std::array<ComparedWork, 2> sides;
    std::string page; ///< The file that shows the two side by side.
};

struct CopySearch {
    UnixTime made_at = 0;
    SubmissionId last_submission = 0;
    std::vector<ClosePair> pairs; ///< The closest first.
};

Json copy_search_to_json(const CopySearch& search);
/// Throws the JSON library's exceptions.
CopySearch copy_search_from_json(const Json& json);

} // namespace espgrade
