#pragma once

#include "leaderboard/views/result_view.hpp"

namespace espgrade {

/// Works out what a timed result would earn, and adds notes that say so. `grading_device` is a part
/// of that device's name, or empty if it is not known.
ExpectedPoints add_outlook(Result& result, const Rubric& rubric, double yardstick_speed,
                           const std::string& grading_device);

/// The rank and the bonus that it would have as the student's entry, in today's field. Empty where
/// one timing cannot tell, and once the ranking is final.
std::optional<RankAndBonus> place_in_field(const RatedSpeed& rated, const std::string& student,
                                           const Standings& standings);

/// Adds a note with what a failing result earns all the same, in the parts that go by single cases.
void add_points_for_cases(Result& result, const Rubric& rubric);

} // namespace espgrade
