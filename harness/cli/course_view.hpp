#pragma once

#include "harness/cli/commands.hpp"
#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/store/store.hpp"

namespace espgrade {

/// A course as it stands, for the commands that show it. Throws an InputError or a StoreError.
struct CourseView {
    explicit CourseView(const ViewOptions& options);

    Course course;
    Store store;
    History history;
    Standings standings;
};

} // namespace espgrade
