#pragma once

#include "harness/course/assignment.hpp"
#include "leaderboard/site/site_options.hpp"

namespace espgrade {

/// What to ask a cluster for. Empty texts are left to its defaults.
struct SlurmPlan {
    std::string partition;
    std::string account;
    std::optional<std::string> gres; ///< By default, one GPU for an assignment that needs one.
    int cores = 4;
    int minutes = 60;
    int submissions_per_task = 20;
    std::vector<std::string> options;
};

struct ServerSettings {
    std::string url; ///< Where students reach it, without a slash at the end.

    /// How long the queue has to be empty before close ranks are timed again.
    Seconds idle{30};
    // Single sign-on, which is off without a header.
    std::string user_header;
    std::vector<std::string> proxies; ///< IP addresses as the system prints them, or "unix".
    std::vector<std::string> staff;
    std::vector<std::string> assistants;
};

/// All that a course's settings say: what concerns people and machines, and the assignments.
struct Course {
    std::string title;
    /// Of the tables, and the names in downloads, that are not UTF-8. Empty if none is named.
    std::string encoding;
    Calendar calendar;
    GradeRules grades;
    SlurmPlan slurm;
    SiteOptions site;
    ServerSettings server;
    /// Never empty. They are in the order of their first deadlines, in which they get slip days.
    std::vector<Assignment> assignments;

    [[nodiscard]] bool has_several() const { return assignments.size() > 1; }
    /// Null if there is none of that name.
    [[nodiscard]] const Assignment* find(std::string_view name) const;
    /// The one that --assignment names, or else the only one. Throws an InputError that lists them.
    [[nodiscard]] const Assignment& chosen(std::string_view name) const;
    /// Heads a page about one assignment.
    [[nodiscard]] std::string title_for(const Assignment& assignment) const;
};

/// Empty if an assignment can have that name, which is also a file's and a part of addresses.
std::string problem_with_name(std::string_view name);

} // namespace espgrade
