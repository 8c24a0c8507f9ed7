// The charts of a class's speeds.
#pragma once

#include "leaderboard/site/site.hpp"

namespace espgrade {

struct Bar {
    std::string label;
    double value = 0;
    std::string value_text;
    bool stands_out = false;
};

/// From 0 to `most` or beyond, in up to five steps of 1, 2 or 5 times a power of ten.
std::vector<double> round_ticks(double most);

/// Labelled bars on one scale, below a row of dots for `dots`. A dashed line marks `mark`, if it is
/// not zero.
std::string bar_chart(std::string_view title, std::span<const Bar> bars,
                      std::span<const double> dots = {}, double mark = 0);

struct Milestone {
    double day = 0;
    std::string date;
    double best = 0;
    double median = 0;
};

/// `milestones` are in order, and not empty.
std::string progress_chart(std::span<const Milestone> milestones);

/// The best and the median of the entrants' speeds, at the end of each day on which one got faster.
std::vector<Milestone> progress_of(const Standings& ranking, const Site& site);

/// One of a student's uploads that was timed.
struct TimedUpload {
    std::string date;
    double speed = 0;
    bool is_hand_in = false;
};

/// `uploads` are oldest first, and not empty. A dashed line marks `full_speed`, if it is not zero.
std::string own_speeds_chart(std::span<const TimedUpload> uploads, double full_speed);

} // namespace espgrade
