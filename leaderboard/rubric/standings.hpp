// Points as a pure function of the stored facts and the rubric.
#pragma once

#include "leaderboard/rubric/final_grade.hpp"
#include "leaderboard/rubric/score.hpp"

namespace espgrade {

/// One student's line. What is not known is empty.
struct Standing {
    Person person;
    /// The submission that stands for them: the fastest that works, or else the latest.
    std::optional<Score> best;
    /// The one that each part takes. The bonus's is their entry in the ranking.
    ByPart<std::optional<Score>> taken{};
    Deadlines deadlines{};
    bool is_excluded = false;
    /// A submission still awaits judgement or a time, or is outdated, so the points may change.
    bool provisional = false;
    /// The cases, flags or limits have changed since it was judged.
    bool is_outdated = false;
    std::optional<int> rank;
    /// The speed of the fastest in the tie, which the bonus goes by.
    std::optional<double> ranked_speed;
    ByPart<std::optional<double>> earned{};
    ByPart<std::optional<Decision>> overrides{};
    std::optional<double> exam;
    std::optional<FinalGrade> grade;

    [[nodiscard]] const std::string& student() const { return person.student; }
    [[nodiscard]] std::optional<Verdict> verdict() const;
    /// Of their entry, or else of their fastest submission.
    [[nodiscard]] std::optional<Speed> speed() const;
    [[nodiscard]] std::optional<double> points(Part part) const;
    /// The three parts, and the exam once it is sat.
    [[nodiscard]] std::optional<double> total() const;
};

/// Whose results count, and what would be current.
struct Scope {
    std::vector<Setup> setups;
    std::string settings;
};

struct Standings {
    std::vector<Venue> venues; ///< Never empty.
    double tie_tolerance = 0;
    double fastest_speed = 0;
    std::optional<UnixTime> frozen_at;
    std::vector<Standing> rows; ///< Best first.

    /// Their sum, if all are known.
    [[nodiscard]] std::optional<double> yardstick_speed() const;
    [[nodiscard]] std::string devices() const;
};

/// Ranks the speeds of `scope` alone.
Standings standings_in(const Scope& scope, const History& history, const Rubric& rubric);
Standings standings_in(const Setup& setup, const History& history, const Rubric& rubric);

/// What a freeze keeps of them.
FrozenField field_of(const Standings& standings);

} // namespace espgrade
