// Why points are provisional.
#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>

namespace espgrade {

/// What provisional points are waiting for.
enum class Awaited : std::uint8_t {
    grading,      ///< A run on the grading machine.
    instructor,   ///< A fact that only the instructor can give.
    steady_speed, ///< A better timing. A freeze takes the speed as it is.
    deadline,     ///< The student, who still has time.
    marking,      ///< The staff's mark for a manual part.
};

/// The detailed reason. Its name appears in the JSON; `about` says the rest.
enum class Doubt : std::uint8_t {
    unjudged,
    no_time,
    outdated,
    other_clock,
    unclear,
    timed_once,
    uncertain,
    not_yet_due,
    unmarked,
    cases_not_run,
    slip_days
};
template <>
inline constexpr std::array enum_names<Doubt>{
    "unjudged",  "no_time",     "outdated", "other_clock",   "unclear",  "timed_once",
    "uncertain", "not_yet_due", "unmarked", "cases_not_run", "slip_days"};

/// Both texts are clauses, without a capital or a full stop.
struct AboutDoubt {
    Awaited awaited;
    std::string_view explanation;
    std::string_view remedy = "run `espgrade grade` on the grading device"; ///< For the instructor.
};

constexpr AboutDoubt about(Doubt doubt) {
    constexpr std::array<AboutDoubt, enum_names<Doubt>.size()> in_order{{
        {Awaited::grading, "a submission has yet to run on the grading device"},
        {Awaited::instructor, "it is not known when a submission was handed in",
         "run `espgrade grade --submission NUMBER --submitted-at TIME`"},
        {Awaited::grading, "the cases, flags or limits have changed since a submission was judged"},
        {Awaited::grading,
         "a submission was timed by another clock than the ranking, and is left out of it",
         "run `espgrade grade` on the grading device, or else `espgrade regrade STUDENT --apply`"},
        {Awaited::instructor, "it is unclear which file of a hand-in is meant, or whose it is",
         "run `espgrade grade` on the right file, named after the student, or `void` the hand-in"},
        {Awaited::steady_speed, "the speed has been timed only once"},
        {Awaited::steady_speed,
         "the speed is so unsteady that the points could be off by more than one",
         "`espgrade regrade STUDENT --apply` times it again, and `freeze` takes it as it is"},
        {Awaited::deadline, "no submission is accepted yet, but a deadline is still to come",
         "wait for the deadline"},
        {Awaited::marking, "staff have yet to mark a part",
         "run `espgrade mark`, or `espgrade release` for marks from the site"},
        {Awaited::grading, "a submission was not run on every case that earns points by itself",
         "run `espgrade regrade STUDENT --apply` on the grading device"},
        {Awaited::instructor,
         "an earlier assignment may still take the slip days that are used here",
         "settle that assignment's provisional points"},
    }};
    return in_order.at(static_cast<std::size_t>(doubt));
}

/// Whether a fact that the points need is missing, which blocks a freeze.
constexpr bool lacks_a_fact(Doubt doubt) {
    return about(doubt).awaited == Awaited::grading || about(doubt).awaited == Awaited::instructor;
}

} // namespace espgrade
