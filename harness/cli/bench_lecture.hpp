// `bench` for the default task: it times the lecture's steps on this machine.
#pragma once

#include "leaderboard/store/store.hpp"

namespace espgrade {

struct BenchReport {
    std::string text;                   ///< A table, or JSON.
    std::vector<ReferenceSpeed> speeds; ///< For a course's site.
};

/// Every map is checked at sampled points.
BenchReport bench_lecture_steps(bool as_json);

} // namespace espgrade
