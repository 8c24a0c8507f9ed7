// A job is one solution to judge, and its facts are what judging finds out. Neither knows of a
// database, a student or points.
#pragma once

#include "harness/compile/module.hpp"

namespace espgrade {

struct Job {
    Sources sources;
    Waivers waivers{};
    std::string name{}; ///< For the lines of progress. Empty in a student's own check.
    /// If there are any, only these cases are checked, and nothing is timed.
    std::vector<Case> only_cases{};
    Module module{};            ///< Set if the sources have been compiled already.
    bool wants_profile = false; ///< It gets one only on the public inputs.
};

struct Facts {
    Result result; ///< The verdict, with a row for each case.
    /// A second run on the public inputs, if `result` has details that may show the secret ones.
    std::optional<Result> in_public{};
    double yardstick_speed = 0; ///< 0 if the job was not timed, or the task has no yardstick.
    Module module{};            ///< A further timing can use it, and need not compile again.
};

} // namespace espgrade
