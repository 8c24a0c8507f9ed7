#pragma once

#include "harness/course/assignment.hpp"
#include "leaderboard/site/site_options.hpp"

namespace espgrade {

/// What to ask a cluster for. Empty texts are left to its defaults.
struct SlurmPlan {
    std::string partition;
    std::string account;
    std::string gres;
    int cores = 4;
    int minutes = 60;
    int submissions_per_task = 20;
    std::vector<std::string> options;
};

struct ServerSettings {
    std::string url; ///< Where students reach it, without a slash at the end.
    int hand_ins_per_day = 30;
    int trials_per_day = 100;
    /// How long the queue has to be empty before close ranks are timed again.
    Seconds idle{30};
    // Single sign-on, which is off without a header.
    std::string user_header;
    std::vector<std::string> proxies; ///< IP addresses as the system prints them, or "unix".
    std::vector<std::string> staff;
};

/// All that course.toml says: the settings that concern people and machines, and the assignment.
struct Course {
    std::string title;
    /// Of the tables, and the names in downloads, that are not UTF-8. Empty if none is named.
    std::string encoding;
    SlurmPlan slurm;
    SiteOptions site;
    ServerSettings server;
    Assignment assignment;
};

/// A course whose course.toml sets nothing but the task and the track. Throws an InputError if the
/// task has no such track.
Course default_course(Track track, SharedTask task = built_in_task(default_task_name));

} // namespace espgrade
