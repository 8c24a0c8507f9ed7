// Where the time of one call goes. run/worker/call_tracer.hpp describes the file that this reads.
#pragma once

#include "harness/run/worker/call_record.hpp"
#include "leaderboard/records/profile.hpp"

#include <map>

namespace espgrade {

struct TracedLaunch {
    double seconds = 0;
    LaunchShape shape;
};

double seconds_in(const std::vector<TracedLaunch>& launches);

/// The time that the calls from one place in the module have taken.
struct HostCalls {
    std::string function;
    std::uint64_t code_offset = 0;
    int count = 0;
    double seconds = 0;
};

struct Timeline {
    double seconds = 0;
    /// They add up to the whole call.
    std::map<Activity, double> totals;
    /// In order, with the idle gaps. Steps that are too close to draw apart are joined.
    std::vector<TimelineStep> steps;
    /// By the kernels' mangled names, in order.
    std::map<std::string, std::vector<TracedLaunch>> launches;
    std::map<std::string, std::uint64_t> launched_at;      ///< Of each kernel's first launch.
    std::map<Activity, std::vector<HostCalls>> host_calls; ///< The costliest first.
    int copies = 0;
    double copied_bytes = 0;

    /// The keys of `launches`, by their time.
    [[nodiscard]] std::vector<std::string> costliest_kernels() const;

    [[nodiscard]] double total(Activity activity) const {
        return totals.contains(activity) ? totals.at(activity) : 0;
    }
};

/// The student's program could have written `text`, so any is accepted. Empty if it shows no call.
std::optional<Timeline> read_timeline(std::string_view text);

} // namespace espgrade
