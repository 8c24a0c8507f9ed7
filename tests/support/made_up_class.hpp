// Classes whose speeds are given, not measured, for testing what is derived from them.
#pragma once

#include "leaderboard/store/store.hpp"
#include "tests/support/program.hpp"

namespace espgrade::test {

/// Accepted on a GPU called `device`, under the desk's course.toml.
Result timed_result(const Desk& desk, double value, const std::string& device = "Test GPU",
                    const std::string& assignment = "");

/// Stores one more submission with its result, and a yardstick of 1000 Gevals/s. Without a
/// `source`, it gets one that no other has.
void add_judged(const Desk& desk, const std::string& student, const Result& result,
                std::optional<UnixTime> time = {}, const std::string& source = "");

/// The same for one of several assignments.
void add_judged_in(const Desk& desk, const std::string& assignment, const std::string& student,
                   const Result& result, std::optional<UnixTime> time = {});

/// Stores a right submission with that speed, for one of several assignments.
void add_right(const Desk& desk, const std::string& assignment, const std::string& student,
               const std::string& time = "1970-01-01", double speed = 1000);

/// The settings of an assignment that gives ten points for a right answer.
inline constexpr const char* ten_point_lab =
    "parts = [{ name = 'right', kind = 'correct', points = 10 }]\n";

} // namespace espgrade::test
