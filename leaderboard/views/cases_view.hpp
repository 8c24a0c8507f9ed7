// A result's cases: which passed, which failed, and how long the timed ones took.
#pragma once

#include "leaderboard/records/result.hpp"

namespace espgrade {

/// Its texts are printable.
struct CaseLine {
    std::string name;
    std::optional<Verdict> verdict; ///< Empty if it has none.
    std::string outcome;            ///< "passed", or how it failed.
    std::string time{};             ///< Of one call; empty unless it was timed.
    std::string yardstick_time{};
};

CaseLine line_of(const CaseResult& row);

/// The cases without a verdict share a line, and so do the added cases that passed. It is empty if
/// no case was run.
std::vector<CaseLine> case_lines(const Result& result);

std::string cases_text(const Result& result);
std::string cases_html(const Result& result);

} // namespace espgrade
